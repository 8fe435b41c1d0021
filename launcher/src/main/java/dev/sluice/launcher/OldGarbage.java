package dev.sluice.launcher;

import dev.sluice.launcher.serve.call.Rounds;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Has the old generation collected whenever it has doubled. On JDK 25 the parallel and serial
 * collectors let it grow to the largest heap first, so a busy server would come to fill a quarter
 * of the machine with garbage. No option changes that.
 */
final class OldGarbage {
  private static final Set<String> POOLS = Set.of("PS Old Gen", "Tenured Gen");
  private static final long ALWAYS_ALLOWED_BYTES = 24 << 20;

  /** Short commands end before the first look, and so never load the JDK's management classes. */
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

  private OldGarbage() {}

  static void watch() {
    Rounds.repeatUntil(
        () -> false,
        "sluice-heap",
        () -> {
          LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
          collectIfDoubled();
        });
  }

  static void collectIfDoubled() {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (POOLS.contains(pool.getName())) {
        long lastAlive = pool.getCollectionUsage().getUsed();
        if (pool.getUsage().getUsed() > Math.max(ALWAYS_ALLOWED_BYTES, 2 * lastAlive)) {
          System.gc();
        }
      }
    }
  }
}
