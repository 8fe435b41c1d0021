package dev.sluice.core.limit;

import static dev.sluice.spi.limit.LimitStore.CATCH_UP_MICROS;
import static dev.sluice.spi.limit.LimitStore.LONGEST_HOLD_MICROS;
import static dev.sluice.spi.limit.LimitStore.LONG_WINDOW_MICROS;
import static dev.sluice.spi.limit.LimitStore.POLL_MICROS;
import static dev.sluice.spi.limit.LimitStore.YIELD_MICROS;

import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Bucket.Window;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Usage;
import dev.sluice.spi.limit.Verdict.Reason;
import dev.sluice.spi.limit.Verdict.Refused;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a store remembers of one bucket, apart from its slots, and the rules for granting from it.
 * It is not thread-safe.
 */
final class Ledger {
  private static final long LONG_AGO = Long.MIN_VALUE / 2;

  private final UnitLog log = new UnitLog();
  private long keepMicros;
  private long lastCountedAt = LONG_AGO;
  private long lastInteractiveAt = LONG_AGO;
  private long pausedUntil = LONG_AGO;
  private long spacedUntil = LONG_AGO;
  private long yieldUntil = LONG_AGO;
  private long remainingUntil = LONG_AGO;
  private double remaining;

  /** Returns what holds the claim back longest, or null if nothing does. It changes nothing. */
  @Nullable Refused check(int index, Claim claim, Priority priority, int slots, long now) {
    Refused longest = longer(null, index, Reason.PAUSE, pausedUntil - now);
    if (remaining < claim.units()) {
      longest = longer(longest, index, Reason.QUOTA, remainingUntil - now);
    }
    for (Window window : claim.bucket().windows()) {
      longest = longer(longest, index, Reason.RATE, waitIn(window, claim.units(), priority, now));
    }
    if (claim.spacingMicros() > 0) {
      longest = longer(longest, index, Reason.SPACING, spacedUntil - now);
    }
    if (longest == null && priority == Priority.BATCH && yieldUntil > now) {
      return new Refused(index, Reason.YIELD, yieldUntil - now);
    }
    int concurrency = claim.bucket().concurrency();
    if (longest == null && concurrency > 0 && slots >= concurrency) {
      return new Refused(index, Reason.CONCURRENCY, 0);
    }
    return longest;
  }

  void grant(Claim claim, Priority priority, long now, long countedAt) {
    count(claim.bucket(), countedAt, claim.units(), now);
    remaining -= claim.units();
    if (claim.spacingMicros() > 0) {
      // After a lull there is nothing to catch up on.
      boolean onSchedule = now - spacedUntil <= claim.spacingMicros() + CATCH_UP_MICROS;
      long due = onSchedule ? Math.max(spacedUntil, now - CATCH_UP_MICROS) : now;
      spacedUntil = due + claim.spacingMicros();
    }
    if (priority == Priority.INTERACTIVE) {
      lastInteractiveAt = now;
      yieldUntil = LONG_AGO;
    }
  }

  /** Has batch work stand back until a refused interactive claim has asked again. */
  void holdForInteractive(long waitMicros, long now) {
    lastInteractiveAt = now;
    yieldUntil = now + Math.min(waitMicros, POLL_MICROS) + YIELD_MICROS;
  }

  void amend(Bucket bucket, long countedAt, double withdrawn, double added, long now) {
    if (countedAt >= now - keepMicros) {
      log.withdraw(countedAt, withdrawn);
    }
    count(bucket, now, added, now);
    remaining += withdrawn - added;
  }

  void pause(long micros, long now) {
    pausedUntil = Math.max(pausedUntil, now + Math.min(micros, LONGEST_HOLD_MICROS));
  }

  void reportRemaining(double units, long resetInMicros, long now) {
    remaining = units;
    remainingUntil = now + Math.min(resetInMicros, LONGEST_HOLD_MICROS);
  }

  Usage usage(Bucket bucket, int slots, long now) {
    List<Double> used =
        bucket.windows().stream()
            .map(window -> log.unitsAfter(now - window.micros() - window.guardMicros()))
            .toList();
    return new Usage(
        used,
        slots,
        Math.max(0, pausedUntil - now),
        remainingUntil > now ? OptionalDouble.of(Math.max(0, remaining)) : OptionalDouble.empty());
  }

  /** Returns whether forgetting this ledger would change no answer. */
  boolean isIdle(long now) {
    long heldUntil =
        Math.max(Math.max(pausedUntil, remainingUntil), Math.max(spacedUntil, yieldUntil));
    return now >= Math.max(heldUntil, lastCountedAt + keepMicros);
  }

  /**
   * Adds another ledger's holds and its recent use.
   *
   * @param since where the use starts, on the other's clock
   * @param behind how far that clock is behind ours
   */
  void absorb(Ledger other, long since, long behind) {
    log.absorb(other.log, since, behind);
    keepMicros = Math.max(keepMicros, other.keepMicros);
    lastCountedAt = Math.max(lastCountedAt, other.lastCountedAt + behind);
    lastInteractiveAt = Math.max(lastInteractiveAt, other.lastInteractiveAt + behind);
    pausedUntil = Math.max(pausedUntil, other.pausedUntil + behind);
    if (other.remainingUntil + behind > remainingUntil) {
      remaining = other.remaining;
      remainingUntil = other.remainingUntil + behind;
    }
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(keepMicros);
    out.writeLong(lastCountedAt);
    out.writeLong(lastInteractiveAt);
    out.writeLong(pausedUntil);
    out.writeLong(spacedUntil);
    out.writeLong(yieldUntil);
    out.writeLong(remainingUntil);
    out.writeDouble(remaining);
    log.write(out);
  }

  void read(DataInput in) throws IOException {
    keepMicros = in.readLong();
    lastCountedAt = in.readLong();
    lastInteractiveAt = in.readLong();
    pausedUntil = in.readLong();
    spacedUntil = in.readLong();
    yieldUntil = in.readLong();
    remainingUntil = in.readLong();
    remaining = in.readDouble();
    log.read(in);
  }

  private void count(Bucket bucket, long time, double units, long now) {
    keepMicros = Math.max(keepMicros, bucket.keepMicros());
    lastCountedAt = Math.max(lastCountedAt, time);
    if (log.isFull()) {
      log.compact(now, now - keepMicros);
    }
    log.add(time, units);
  }

  private long waitIn(Window window, double units, Priority priority, long now) {
    boolean leavesTenth =
        priority != Priority.INTERACTIVE
            && window.micros() > LONG_WINDOW_MICROS
            && lastInteractiveAt > now - window.micros();
    long allowed = leavesTenth ? window.units() - window.units() / 10 : window.units();
    long blocking = log.newestBeyond(Math.max(0, allowed - units));
    return blocking == Long.MIN_VALUE
        ? 0
        : Math.min(blocking, now) + window.micros() + window.guardMicros() - now;
  }

  private static @Nullable Refused longer(
      @Nullable Refused longest, int index, Reason reason, long waitMicros) {
    return waitMicros > (longest == null ? 0 : longest.waitMicros())
        ? new Refused(index, reason, waitMicros)
        : longest;
  }
}
