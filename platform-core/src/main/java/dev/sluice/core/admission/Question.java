package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict;
import dev.sluice.spi.limit.Verdict.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One question to the store: whether some needs fit. It is made and its answer is read under the
 * gate's lock, and it is asked in between, outside.
 */
final class Question {
  /** How soon a shared store is asked again about what may come free at any moment. */
  private static final long QUICK_POLL_MICROS = 10_000;

  private static final long OUTAGE_POLL_MICROS = 100_000;

  private final List<Need> needs;
  private final List<Claim> claims;
  private final int[] episodes;
  private final long[] versions;
  private final Priority priority;
  private final long askedAt;
  private final boolean needsStore;
  private @Nullable Verdict verdict;
  private @Nullable IOException failure;

  Question(List<Need> needs, Priority priority, long now) {
    this.needs = needs;
    this.claims = new ArrayList<>(needs.size());
    this.episodes = new int[needs.size()];
    this.versions = new long[needs.size()];
    this.priority = priority;
    this.askedAt = now;
    boolean asks = false;
    for (int i = 0; i < needs.size(); i++) {
      Meter meter = needs.get(i).meter();
      episodes[i] = meter.pace.episode();
      versions[i] = meter.version();
      claims.add(meter.claim(needs.get(i).units(), priority, now));
      asks |= !meter.grantsInArrears(claims.get(i), now);
    }
    this.needsStore = asks;
  }

  void ask(LimitStore store) {
    try {
      verdict = needsStore ? store.tryAcquire(claims, priority) : null;
    } catch (IOException e) {
      failure = e;
    } catch (RuntimeException | Error e) {
      // A store may be a plugin's, and its faults must not strand the waiters.
      failure =
          new IOException("the limit store failed with " + e + "; report this to its author.", e);
    }
  }

  @Nullable IOException failure() {
    return failure;
  }

  /** Returns whether the requests may go. Where there is nothing to count, they need no store. */
  boolean isGranted() {
    return !needsStore
        || verdict instanceof Verdict.Granted
        || (failure != null && needs.stream().noneMatch(need -> need.meter().isLimited()));
  }

  /** Turns a grant into permits. */
  List<Permit> permits(Gate gate) {
    long countedAt =
        verdict instanceof Verdict.Granted granted ? granted.countedAt() : Permit.UNCOUNTED;
    List<Permit> permits = new ArrayList<>(needs.size());
    for (int i = 0; i < needs.size(); i++) {
      Meter meter = needs.get(i).meter();
      permits.add(new Permit(gate, meter, claims.get(i), episodes[i], askedAt, countedAt));
      meter.granted(claims.get(i).units(), askedAt);
      if (countedAt == Permit.UNCOUNTED) {
        gate.arrears.owe(meter, claims.get(i).units());
      } else if (gate.store.isShared()) {
        meter.cleared(askedAt);
      }
    }
    return permits;
  }

  /** Turns a refusal or a failure into a hold. */
  Hold hold(boolean sharedStore, long now) {
    if (!(verdict instanceof Verdict.Refused refused)) {
      return new Hold(needs.getFirst().meter(), null, now, now + OUTAGE_POLL_MICROS, versions[0]);
    }
    Meter meter = needs.get(refused.claim()).meter();
    Reason reason = refused.reason();
    boolean anyMoment = reason == Reason.CONCURRENCY || reason == Reason.YIELD;
    long notBefore = anyMoment ? now : askedAt + refused.waitMicros();
    long retryAt = anyMoment ? Scheduler.NEVER : notBefore;
    if (reason == Reason.YIELD || (anyMoment && sharedStore && !meter.holdsEverySlot())) {
      retryAt = now + QUICK_POLL_MICROS;
    } else if (sharedStore) {
      retryAt = Math.min(retryAt, now + LimitStore.POLL_MICROS);
    }
    return new Hold(meter, reason, notBefore, retryAt, versions[refused.claim()]);
  }
}
