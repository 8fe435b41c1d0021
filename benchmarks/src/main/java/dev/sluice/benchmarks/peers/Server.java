package dev.sluice.benchmarks.peers;

import dev.sluice.benchmarks.Programs;
import dev.sluice.benchmarks.load.Child;
import dev.sluice.benchmarks.load.Connection;
import dev.sluice.benchmarks.load.Document;
import dev.sluice.benchmarks.load.Measurement;
import dev.sluice.benchmarks.load.Nginx;
import dev.sluice.benchmarks.load.Protocol;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A contender that has been launched, and has answered its first call. */
final class Server implements AutoCloseable {
  private static final String TOOL = "get";

  private static final Pattern HEAP_FLAG =
      Pattern.compile(
          "-X(m[xsn]|ss).*|-XX:[+-]?\\w*(GC|G1|Heap|RAM|NewSize|NewRatio|Survivor|Tenur|Metaspace"
              + "|CodeCache|ObjectHeaders).*");

  /** One run of wrk, with the most memory that was resident during it. */
  record Round(Measurement load, double p99Millis, double residentMegabytes) {}

  private final Protocol protocol;
  private final int port;
  private final Child child;
  private final Map<String, String> headers;
  private final double secondsToResult;
  private long rounds;

  Server(ProcessBuilder command, int port, Protocol protocol) throws Exception {
    this.protocol = protocol;
    this.port = port;
    long launched = System.nanoTime();
    child = Child.listening(command, port);
    try (Connection connection = new Connection(port)) {
      headers = protocol.begin(connection, TOOL);
      connection.post(
          "/mcp", headers, protocol.call("1", TOOL, Protocol.input(Document.SMALL.path())));
      String reply = connection.receive().body();
      secondsToResult = (System.nanoTime() - launched) / 1e9;
      if (!protocol.answers(reply, 1, Document.SMALL.text())) {
        throw new IOException("The first reply is wrong: " + reply);
      }
    }
  }

  double secondsToResult() {
    return secondsToResult;
  }

  /** Returns the flags of the running JVM that bear on its memory. */
  List<String> heapFlags() {
    return child.process().info().arguments().stream()
        .flatMap(Stream::of)
        .filter(HEAP_FLAG.asMatchPredicate())
        .toList();
  }

  Round load(int seconds, Document reply, Nginx upstream) throws Exception {
    List<Object> words = new ArrayList<>(List.of("wrk", "-t1", "-c64", "-d" + seconds + "s"));
    words.addAll(
        List.of("--timeout", "30s", "-s", Programs.CHECKOUT.resolve("benchmarks/peers/calls.lua")));
    headers.forEach((name, value) -> words.addAll(List.of("-H", name + ": " + value)));
    // A session may not see an id twice.
    long firstId = 1_000_000_000 + ++rounds * 10_000_000;
    words.addAll(List.of("http://127.0.0.1:" + port + "/mcp", "--", firstId));
    words.addAll(List.of(protocol.call("%d", TOOL, Protocol.input(reply.path())), reply.text()));
    AtomicReference<Round> round = new AtomicReference<>();
    Measurement witnessed =
        upstream.witness(
            () -> {
              round.set(wrk(Programs.command(words.toArray()), seconds));
              return Objects.requireNonNull(round.get()).load();
            });
    Round timed = Objects.requireNonNull(round.get());
    return new Round(witnessed, timed.p99Millis(), timed.residentMegabytes());
  }

  @Override
  public void close() {
    child.close();
  }

  private Round wrk(ProcessBuilder command, int seconds) throws Exception {
    Duration before = child.cpu();
    long residentKibibytes = 0;
    try (Child wrk = new Child(command)) {
      for (int look = 0; !wrk.process().waitFor(250, TimeUnit.MILLISECONDS); look++) {
        if (look > 4 * (seconds + 30)) {
          throw new IOException("wrk did not end");
        }
        residentKibibytes = Math.max(residentKibibytes, child.status("VmRSS"));
      }
      double cpuSeconds = child.cpu().minus(before).toNanos() / 1e9;
      Properties report = new Properties();
      report.load(wrk.process().getInputStream());
      if (!report.containsKey("right")) {
        throw new IOException("wrk gave no report: " + report);
      }
      return new Round(
          new Measurement(
              Long.parseLong(report.getProperty("right")),
              Long.parseLong(report.getProperty("failed")),
              report.getProperty("fault", ""),
              Double.parseDouble(report.getProperty("micros")) / 1e6,
              cpuSeconds),
          Double.parseDouble(report.getProperty("p99")) / 1e3,
          residentKibibytes * 1024 / 1e6);
    }
  }
}
