package dev.sluice.core.admission;

import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to send one request against one bucket, from its grant to the close of the exchange.
 *
 * <p>The store counts it as late as it may still be sent. Sending stamps it with the true time, and
 * ending it unsent refunds it. It ends once, whoever tries; its own lock orders its calls to the
 * store, and is never taken under the gate's.
 */
final class Permit {
  /** The time of a permit that an unlimited bucket gave without its store; see {@link Arrears}. */
  static final long UNCOUNTED = Long.MIN_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Permit.class);

  private enum State {
    /** Waiting for its request; the gate takes it back if that is slow to come. */
    UNCLAIMED,
    CLAIMED,
    WRITING,
    /** Sent, and still counted as pending. */
    FLUSHED,
    STAMPED,
    ENDED
  }

  final Meter meter;
  final double units;
  final int episode;
  final long grantedAt;

  /**
   * The units of this meter that had ended before this permit, and so are in any figure it brings
   * back.
   */
  final double endedBefore;

  private final Gate gate;
  private final Bucket bucket;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile State state = State.UNCLAIMED;
  private long countedAt;

  /** The units that stand at {@link #countedAt}. */
  private double countedUnits;

  /** What the request cost beyond those. It stands where it was reported, and never moves. */
  private double extraUnits;

  private long sentAt;

  /** How far the request had come when the permit ended. */
  private State reached = State.UNCLAIMED;

  Permit(Gate gate, Meter meter, Claim claim, int episode, long grantedAt, long countedAt) {
    this.gate = gate;
    this.meter = meter;
    this.bucket = claim.bucket();
    this.units = claim.units();
    this.episode = episode;
    this.grantedAt = grantedAt;
    this.endedBefore = meter.tally.endedUnits();
    this.countedAt = countedAt;
    this.countedUnits = units;
  }

  boolean isUnclaimed() {
    return state == State.UNCLAIMED;
  }

  boolean isUnclaimedFor(Need need) {
    return isUnclaimed() && meter.equals(need.meter());
  }

  /** Returns whether the request may still go: in time, and with no refusal since the grant. */
  boolean isFresh() {
    return state != State.ENDED
        && (bucket.windows().isEmpty() || isPending(gate.now()))
        && episode == meter.pace.episode();
  }

  /**
   * Keeps the gate from taking the permits back. If it has taken one already, the rest are refunded
   * too.
   */
  static boolean claimAll(List<Permit> permits) {
    for (Permit permit : permits) {
      if (!permit.claim()) {
        endAll(permits);
        return false;
      }
    }
    return true;
  }

  boolean claim() {
    return advance(State.UNCLAIMED, State.CLAIMED);
  }

  /** Refunds the permit unless its request has come. */
  void reclaim() {
    if (claim()) {
      endAll(List.of(this));
    }
  }

  /** Notes that bytes may reach the service from now on, so that there is no refund. */
  boolean write() {
    return advance(State.CLAIMED, State.WRITING);
  }

  void flushed() {
    lock.lock();
    try {
      if (state == State.WRITING) {
        sentAt = gate.now();
        if (meter.awaitsReply() && isPending(sentAt)) {
          state = State.FLUSHED;
        } else {
          state = State.STAMPED;
          amend(countedUnits, countedUnits, false);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  /** Replaces the units that the request is counted as. */
  void settle(double actual) {
    double refund;
    lock.lock();
    try {
      double more = actual - countedUnits - extraUnits;
      refund = Math.clamp(-more, 0, countedUnits);
      amend(refund, Math.max(0, more), false);
      countedUnits -= refund;
      extraUnits += Math.max(0, more);
    } finally {
      lock.unlock();
    }
    if (refund > 0) {
      gate.change(meter, () -> meter.refunded(refund));
    }
  }

  /** Ends those that have not ended yet. */
  static void endAll(List<Permit> permits) {
    List<Permit> released = releaseAll(permits);
    if (!released.isEmpty()) {
      released.getFirst().gate.ended(released);
    }
  }

  /** Ends permits in the store, and returns those that the gate must still be told of. */
  static List<Permit> releaseAll(List<Permit> permits) {
    List<Permit> released = new ArrayList<>(permits.size());
    for (Permit permit : permits) {
      if (permit.release()) {
        released.add(permit);
      }
    }
    return released;
  }

  /** Tells the meter of a released permit. The gate's lock must be held. */
  void leaveMeter(long now) {
    meter.ended(units, now);
    if (reached.compareTo(State.FLUSHED) < 0) {
      meter.probeEnded(false);
    }
    if (reached.compareTo(State.WRITING) < 0) {
      meter.refunded(units);
      if (episode + 1 == meter.pace.episode()) {
        meter.pace.accept(-units);
      }
    }
  }

  private boolean release() {
    lock.lock();
    try {
      if (state == State.ENDED) {
        return false;
      }
      reached = state;
      state = State.ENDED;
      boolean unsent = reached.compareTo(State.WRITING) < 0;
      boolean stamp =
          reached == State.WRITING || (!unsent && countsAtReply(reached == State.FLUSHED));
      amend(unsent || stamp ? countedUnits : 0, stamp ? countedUnits : 0, bucket.concurrency() > 0);
      return true;
    } finally {
      lock.unlock();
    }
  }

  /**
   * A request whose reply takes longer than a permit may be pending stays counted at the end of
   * that.
   */
  private boolean countsAtReply(boolean awaited) {
    long now = gate.now();
    long latency = Math.min(now - sentAt, LimitStore.PENDING_MICROS);
    return meter.countAtReply(latency, awaited)
        && (awaited ? isPending(now) : latency < LimitStore.PENDING_MICROS);
  }

  private boolean isPending(long now) {
    return now < grantedAt + LimitStore.PENDING_MICROS;
  }

  private boolean advance(State from, State to) {
    lock.lock();
    try {
      if (state != from) {
        return false;
      }
      state = to;
      return true;
    } finally {
      lock.unlock();
    }
  }

  private void amend(double withdrawn, double added, boolean freeSlot) {
    if (countedAt == UNCOUNTED) {
      if (added != withdrawn) {
        gate.arrears.owe(meter, added - withdrawn);
      }
      return;
    }
    if (withdrawn == 0 && added == 0 && !freeSlot) {
      return;
    }
    try {
      long now = gate.store.amend(bucket, countedAt, withdrawn, added, freeSlot);
      if (withdrawn == added && added > 0) {
        countedAt = now;
      }
    } catch (IOException | RuntimeException | Error e) {
      // The units stay counted as late as they could have been sent, which errs on the polite side.
      LOG.debug(
          "The limit store missed a correction for {}: {}", meter.service.name(), e.toString());
    }
  }
}
