package dev.sluice.core.admission;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.Wait;
import dev.sluice.core.admission.Stop.Cause;
import dev.sluice.core.limit.Rates;
import dev.sluice.spi.limit.Bucket.Window;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a waiter waits for, and how long at least. The gate's lock must be held. */
final class Forecast {
  private Forecast() {}

  /**
   * Returns the wait that rates and pauses prove: the head's, and a window for each windowful
   * ahead.
   */
  static long leastWait(Lane lane, Waiter waiter, @Nullable Stop stop, long now) {
    int ahead = lane.queue.ahead(waiter);
    long queued = 0;
    List<Meter> meters = lane.key.meters();
    for (int i = 0; i < meters.size(); i++) {
      for (Window window : meters.get(i).bucket().windows()) {
        long windowfuls = (long) (ahead * lane.unitsOfOthers(waiter, i) / window.units());
        queued = Math.max(queued, windowfuls * window.micros());
      }
    }
    Hold hold = stop == null ? null : stop.hold();
    return queued + (hold == null ? 0 : Math.max(0, hold.notBefore() - now));
  }

  static Wait describe(Lane lane, Waiter waiter, @Nullable Stop stop, Capacity capacity, long now) {
    Hold hold = stop == null ? null : stop.hold();
    List<Meter> meters = lane.key.meters();
    Meter meter = hold != null ? hold.meter() : meters.isEmpty() ? null : meters.getFirst();
    String reason;
    if (hold != null) {
      reason = reason(hold);
    } else if (waiter.stage == Waiter.Stage.NEW && !capacity.mayStartIn(lane)) {
      reason = "a running job to end (admission.max-running)";
    } else if (meter != null && (stop == null || stop.cause() != Cause.FULL_POOL)) {
      reason = "a turn at " + meter.label();
    } else {
      reason = "a place in the pool of " + capacity.places;
    }
    return new Wait(
        meter == null ? null : meter.service.name(),
        reason,
        lane.queue.ahead(waiter),
        Duration.of(leastWait(lane, waiter, stop, now), ChronoUnit.MICROS));
  }

  private static String reason(Hold hold) {
    String name = hold.meter().label();
    List<Window> windows = hold.meter().bucket().windows();
    return switch (hold.reason()) {
      case null -> "the limit store to come back";
      case PAUSE -> "the end of a pause that " + name + " asked for";
      case QUOTA -> "the quota of " + name + " to reset";
      case YIELD -> "interactive calls to " + name;
      case CONCURRENCY -> "an open request to " + name + " to end";
      case RATE, SPACING ->
          windows.isEmpty()
              ? "the pace that " + name + " accepts"
              : windows.stream()
                  .map(window -> Rates.format(window.units(), window.micros()))
                  .collect(joining(", ", name + "'s limit of ", ""));
    };
  }
}
