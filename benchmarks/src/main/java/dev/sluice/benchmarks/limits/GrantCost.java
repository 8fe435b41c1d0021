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
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Times all that one request asks of a store: its grant, and its stamp with the return of its slot.
 */
final class GrantCost {
  private static final int ROUNDS = 9;
  private static final int GRANTS = 200_000;
  private static final int MANY_THREADS = 64;

  private GrantCost() {}

  static void print(Path folder) throws IOException, InterruptedException, ExecutionException {
    Table table =
        new Table(
            "One grant and its stamp, under two rates and a concurrency limit",
            "store",
            "threads",
            "µs");
    long origin = System.nanoTime();
    table.row("memory", 1, micros(new MemoryStore(() -> (System.nanoTime() - origin) / 1000), 1));
    for (int threads : List.of(1, MANY_THREADS)) {
      table.row("file", threads, micros(FileStore.open(folder), threads));
    }
  }

  private static String micros(LimitStore store, int threads)
      throws IOException, InterruptedException, ExecutionException {
    List<Callable<Long>> callers =
        Collections.nCopies(threads, () -> request(store, GRANTS / threads));
    List<Double> rounds = new ArrayList<>();
    try (store;
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      while (rounds.size() < ROUNDS) {
        long started = System.nanoTime();
        long made = 0;
        for (Future<Long> caller : executor.invokeAll(callers)) {
          made += caller.get();
        }
        rounds.add((System.nanoTime() - started) / 1000.0 / made);
      }
    }
    return Table.number(Samples.median(rounds), 2);
  }

  /** Makes this many requests, and returns their number. */
  private static long request(LimitStore store, int count) throws IOException {
    List<Limit> limits =
        List.of(
            Limit.rate(100_000_000, Duration.ofSeconds(1)),
            Limit.rate(100_000_000, Duration.ofDays(1)),
            Limit.concurrency(MANY_THREADS));
    Bucket bucket = new ServiceLimits(limits).bucket("bench", "", List.of());
    List<Claim> claims = List.of(new Claim(bucket, 1, 0));
    for (int i = 0; i < count; i++) {
      Verdict.Granted granted = (Verdict.Granted) store.tryAcquire(claims, Priority.INTERACTIVE);
      store.amend(bucket, granted.countedAt(), 1, 1, true);
    }
    return count;
  }
}
