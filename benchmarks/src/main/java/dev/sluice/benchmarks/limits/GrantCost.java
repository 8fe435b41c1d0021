package dev.sluice.benchmarks.limits;

import dev.sluice.benchmarks.Samples;
import dev.sluice.benchmarks.Table;
import dev.sluice.core.limit.MemoryStore;
import dev.sluice.core.limit.ServiceLimits;
import dev.sluice.core.limit.file.FileStore;
import dev.sluice.spi.Limit;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Times all that one request asks of a store: its grant, and its stamp with the return of its slot.
 */
final class GrantCost {
  private static final int ROUNDS = 9;
  private static final int GRANTS = 200_000;

  private GrantCost() {}

  static void print(Path folder) throws IOException {
    Table table =
        new Table(
            "One grant and its stamp, under two rates and a concurrency limit", "store", "µs");
    long origin = System.nanoTime();
    table.row("memory", micros(new MemoryStore(() -> (System.nanoTime() - origin) / 1000)));
    table.row("file", micros(FileStore.open(folder)));
  }

  private static String micros(LimitStore store) throws IOException {
    List<Limit> limits =
        List.of(
            Limit.rate(100_000_000, Duration.ofSeconds(1)),
            Limit.rate(100_000_000, Duration.ofDays(1)),
            Limit.concurrency(8));
    Bucket bucket = new ServiceLimits(limits).bucket("bench", "", List.of());
    List<Claim> claims = List.of(new Claim(bucket, 1, 0));
    List<Double> rounds = new ArrayList<>();
    try (store) {
      while (rounds.size() < ROUNDS) {
        long started = System.nanoTime();
        for (int i = 0; i < GRANTS; i++) {
          Verdict.Granted granted =
              (Verdict.Granted) store.tryAcquire(claims, Priority.INTERACTIVE);
          store.amend(bucket, granted.countedAt(), 1, 1, true);
        }
        rounds.add((System.nanoTime() - started) / 1000.0 / GRANTS);
      }
    }
    return Table.number(Samples.median(rounds), 2);
  }
}
