package dev.sluice.benchmarks.doors;

import dev.sluice.benchmarks.Scratch;
import dev.sluice.benchmarks.load.Installation;
import dev.sluice.benchmarks.load.Measurement;
import dev.sluice.benchmarks.load.Nginx;
import dev.sluice.benchmarks.load.Protocol;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** {@code sluice batch} from and to JSON Lines files. No two rows are alike. */
final class BatchDoor extends CommandDoor {
  private final Path home;

  BatchDoor(Installation sluice, Nginx upstream) {
    super(sluice, upstream);
    home = sluice.home();
  }

  @Override
  public Measurement measure(Case load, int seconds) throws IOException {
    int rows =
        seconds
            * switch (load.document) {
              case SMALL, MODEST -> 10_000;
              case MEDIUM -> 250;
              case LARGE -> 4;
            };
    List<String> inputs =
        IntStream.range(0, rows)
            .mapToObj(row -> Protocol.input(load.document.path() + "?row=" + row))
            .toList();
    try (Scratch files = new Scratch(Files.createTempDirectory(home, "batch"))) {
      Path in = Files.write(files.path().resolve("in.jsonl"), inputs);
      Path out = files.path().resolve("out.jsonl");
      Ended batch = execute(load, "batch", load.tool(0), "--in", in, "--out", out);
      String text = load.document.text();
      Tally tally = new Tally();
      try (BufferedReader lines = Files.newBufferedReader(out)) {
        for (String input : inputs) {
          String line = Objects.requireNonNullElse(lines.readLine(), "a row is missing");
          tally.add(line.contains(input) && line.contains(text) ? null : line);
        }
        lines.lines().forEach(extra -> tally.add("a row too many: " + extra));
      }
      return tally.over(batch.nanos(), batch.cpu());
    }
  }
}
