package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.http.Quota;
import dev.sluice.spi.http.RetryAfter;
import dev.sluice.spi.limit.Bucket;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The permits of one request, through which its progress and its reply reach the limits. */
public final class Pass implements Quota {
  private static final Logger LOG = LoggerFactory.getLogger(Pass.class);
  private static final long LONGEST_RESET = Scheduler.micros(Limit.Rate.LONGEST_WINDOW);

  private final Gate gate;
  private final List<Permit> permits;
  private final List<Need> declared;
  private boolean throttled;

  Pass(Gate gate, List<Permit> permits, List<Need> declared) {
    this.gate = gate;
    this.permits = permits;
    this.declared = declared;
  }

  /**
   * Commits to sending now, or returns false if the request has missed its time and needs a new
   * pass.
   */
  public boolean write() {
    for (Permit permit : permits) {
      if (!permit.isFresh()) {
        return false;
      }
    }
    for (Permit permit : permits) {
      if (permit.write() && permit.meter.name.isEmpty()) {
        permit.meter.service.requests.increment();
      }
    }
    return true;
  }

  /**
   * Ends a pass that missed its time, and returns a new one if that needs no wait. The waiters hear
   * of the refund only afterwards, so that it does not go to one of them.
   */
  public @Nullable Pass renew(CallOptions options) {
    List<Need> needs =
        permits.stream().map(permit -> new Need(permit.meter, permit.units)).toList();
    List<Permit> released = Permit.releaseAll(permits);
    List<Permit> fresh = gate.tryAcquire(needs, options, true);
    gate.ended(released);
    return fresh != null && Permit.claimAll(fresh) ? new Pass(gate, fresh, declared) : null;
  }

  /** Notes that the whole request has left. */
  public void flushed() {
    permits.forEach(Permit::flushed);
  }

  /** Frees the slots, and refunds the request if it was never written. It may be called again. */
  public void end() {
    Permit.endAll(permits);
  }

  @Override
  public void used(Charge actual) {
    for (Permit permit : permits) {
      if (permit.meter.name.equals(actual.bucket())) {
        permit.settle(actual.units());
        permit.meter.service.countUsed(actual);
        if (permit.meter.isProbing()) {
          gate.change(permit.meter, () -> permit.meter.probeEnded(true));
        }
      }
    }
  }

  @Override
  public void announce(Limit.Rate rate) {
    for (Permit permit : permits) {
      if (permit.meter.name.equals(rate.bucket())) {
        permit.meter.service.announce(permit.meter, rate);
      }
    }
  }

  @Override
  public void remaining(String bucket, double units, Duration resetIn) {
    if (!(units >= 0) || !resetIn.isPositive() || Scheduler.micros(resetIn) > LONGEST_RESET) {
      return; // Services send -1 for "unknown", and times in units that were not expected.
    }
    for (Permit permit : permits) {
      Meter meter = permit.meter;
      if (meter.name.equals(bucket)) {
        if (gate.locked(meter::expectQuota)) {
          gate.flush();
        }
        // The service may not have counted the requests that overlapped this one.
        double overlapping =
            gate.locked(meter.tally::grantedUnits) - permit.endedBefore - permit.units;
        double left = Math.floor(units - overlapping);
        tell(
            meter,
            () -> gate.store.reportRemaining(meter.bucket(), left, Scheduler.micros(resetIn)));
        gate.change(meter, meter::liftHolds);
      }
    }
  }

  /**
   * Pauses and slows the buckets that the request was charged to, leaving out a main bucket where
   * it named others, and the services that its job declared. A second call can only lengthen the
   * pause.
   */
  public void throttled(Optional<Duration> retryAfter) {
    OptionalLong pause =
        retryAfter.stream()
            .filter(RetryAfter::isBelievable)
            .mapToLong(Scheduler::micros)
            .findFirst();
    boolean first = !throttled;
    throttled = true;
    for (Permit permit : permits) {
      Meter meter = permit.meter;
      if (first && meter.name.isEmpty()) {
        meter.service.refusals.increment();
      }
      if (!meter.name.isEmpty() || permitsAt(meter.service) == 1) {
        throttle(meter, permit.episode, first ? permit.units : 0, pause);
      }
    }
    for (Need need : declared) {
      Meter meter = need.meter();
      if (permitsAt(meter.service) == 0) {
        // These gave no permit, so a pause in force is what marks the same episode.
        int episode =
            gate.locked(() -> gate.now() < meter.pace.pausedUntil() ? -1 : meter.pace.episode());
        throttle(meter, episode, 0, pause);
      }
    }
  }

  private long permitsAt(Service service) {
    return permits.stream().filter(permit -> permit.meter.service.equals(service)).count();
  }

  private void throttle(Meter meter, int episode, double units, OptionalLong retryAfter) {
    long now = gate.now();
    Refusal refusal =
        gate.locked(
            () -> {
              boolean begins = episode == meter.pace.episode();
              if (begins) {
                meter.pace.beginEpisode(now, retryAfter, meter.evenPace(), units);
              }
              meter.pace.extendPause(now + retryAfter.orElse(0));
              meter.pace.accept(-units);
              return new Refusal(begins, meter.pace.pausedUntil() - now, meter.pace.span());
            });
    Bucket bucket = meter.bucket();
    tell(meter, () -> gate.store.pause(bucket, Math.max(0, refusal.pause())));
    if (refusal.beginsEpisode()) {
      LOG.info(
          "{} is throttling; pausing it for {} ms.", meter.service.name(), refusal.pause() / 1000);
      gate.flush();
      List<Bucket.Window> span = List.of(new Bucket.Window(1, refusal.span(), 0));
      tell(
          meter,
          () -> {
            double sent =
                gate.store
                    .usage(new Bucket(bucket.key(), span, 0, bucket.keepMicros()))
                    .used()
                    .getFirst();
            gate.change(meter, () -> meter.pace.accept(sent));
          });
    }
    // Waiters that cannot sit out the pause should hear so now.
    gate.change(meter, meter::liftHolds);
  }

  private static void tell(Meter meter, StoreCall call) {
    try {
      call.run();
    } catch (IOException | RuntimeException | Error e) {
      LOG.warn("The limit store missed what {} reported: {}", meter.service.name(), e.getMessage());
    }
  }

  private record Refusal(boolean beginsEpisode, long pause, long span) {}

  private interface StoreCall {
    void run() throws IOException;
  }
}
