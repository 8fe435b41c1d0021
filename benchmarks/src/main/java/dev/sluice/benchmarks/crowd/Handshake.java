package dev.sluice.benchmarks.crowd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.benchmarks.Programs;
import dev.sluice.benchmarks.Scratch;
import dev.sluice.benchmarks.Table;
import dev.sluice.benchmarks.load.Protocol;
import java.io.IOException;
import java.util.Arrays;

/** Times {@code serve --stdio} from its launch to the answer to {@code initialize}. */
final class Handshake {
  private static final int LAUNCHES = 7;

  private Handshake() {}

  static void measure() throws IOException, InterruptedException {
    double[] millis = new double[LAUNCHES];
    for (int i = 0; i < LAUNCHES; i++) {
      millis[i] = launch();
    }
    Arrays.sort(millis);
    new Table(
            "Launch to handshake on stdio, without the start-up cache", "median, ms", "slowest, ms")
        .row(Table.number(millis[LAUNCHES / 2], 0), Table.number(millis[LAUNCHES - 1], 0));
  }

  private static double launch() throws IOException, InterruptedException {
    try (Scratch scratch = new Scratch()) {
      long start = System.nanoTime();
      Process server = Programs.sluice(scratch.path(), "serve", "--stdio").start();
      server.getOutputStream().write((Protocol.INITIALIZE + "\n").getBytes(UTF_8));
      server.getOutputStream().flush();
      String answer = server.inputReader(UTF_8).readLine();
      double millis = (System.nanoTime() - start) / 1e6;
      server.getOutputStream().close();
      if (server.waitFor() != 0 || answer == null || !answer.contains("serverInfo")) {
        throw new IOException("The handshake failed: " + answer);
      }
      return millis;
    }
  }
}
