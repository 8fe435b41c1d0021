package dev.sluice.core.admission;

import dev.sluice.core.limit.Lateness;
import dev.sluice.core.limit.Opening;
import dev.sluice.core.limit.Pace;
import dev.sluice.core.limit.ServiceLimits;
import dev.sluice.spi.Limit;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Bucket.Window;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What this process knows of one bucket beyond what the store counts. The gate's lock guards every
 * field that is not volatile, and whatever may lift a hold must go through {@link Gate#change}.
 */
public final class Meter {
  private static final double SECOND = 1_000_000;

  final Service service;
  final String name;
  final Pace pace = new Pace();
  final Tally tally = new Tally();
  final Contenders contenders = new Contenders();

  /** Whether the last job to be prepaid here was slow to send. */
  volatile boolean jobsSendLate;

  /** The rate that the service announced last. */
  volatile Limit.@Nullable Rate announced;

  private final Lateness lateness = new Lateness();
  private final Opening opening = new Opening();
  private final Probe probe = new Probe();
  private final Spacing spacing = new Spacing();
  private volatile Bucket bucket;

  /** Whether the service has ever said what is left, which only the store can keep to. */
  private boolean hasQuota;

  /** Until when the store's last grant stands for further ones; see {@link Arrears}. */
  private long clearUntil;

  /** Counts the changes. Each may have freed a slot. */
  private long version;

  /** The last version that may have lifted any other hold too. */
  private long allHoldsLiftedIn;

  Meter(Service service, String name, Bucket bucket) {
    this.service = service;
    this.name = name;
    this.bucket = bucket;
  }

  Bucket bucket() {
    return bucket;
  }

  /** Returns the name that callers are shown. */
  String label() {
    return service.name() + (name.isEmpty() ? "" : " (" + name + ")");
  }

  void setBucket(Bucket newBucket) {
    bucket = newBucket;
    liftHolds();
  }

  boolean isLimited() {
    return bucket.concurrency() > 0 || !bucket.windows().isEmpty();
  }

  /** Returns whether a request's stamp is best left until its reply. */
  boolean awaitsReply() {
    List<Window> windows = bucket.windows();
    return windows.isEmpty() || lateness.awaitsReply(windows.getFirst());
  }

  /** Notes a reply, and returns whether its request is to be counted now. */
  boolean countAtReply(long latency, boolean awaited) {
    List<Window> windows = bucket.windows();
    return windows.isEmpty()
        ? awaited
        : lateness.countAtReply(latency, awaited, windows.getFirst());
  }

  /** Returns what holds a request back that is known without asking the store, if anything. */
  @Nullable Hold hold(long now) {
    if (now < pace.pausedUntil()) {
      return new Hold(this, Reason.PAUSE, pace.pausedUntil(), pace.pausedUntil(), version);
    }
    if (now < probe.nextAt()) {
      return new Hold(this, Reason.CONCURRENCY, now, probe.nextAt(), version);
    }
    List<Window> windows = bucket.windows();
    if (now < opening.end()
        && !windows.isEmpty()
        && opening.holds(tally.open(), windows.getFirst(), lateness.quickestReply(), now)) {
      return new Hold(this, Reason.CONCURRENCY, now, opening.end(), version);
    }
    return null;
  }

  Claim claim(double units, Priority priority, long now) {
    double perSecond =
        Math.min(slowedTo(now), priority == Priority.BATCH ? evenPace() : Double.POSITIVE_INFINITY);
    if (Double.isInfinite(perSecond)) {
      return new Claim(bucket, units, 0);
    }
    double seconds = spacing.unitsFor(units, bucket.windows()) / perSecond;
    return new Claim(bucket, units, Math.max(1, (long) (seconds * SECOND)));
  }

  /** Returns whether the claim may be granted without the store, and told to it later. */
  boolean grantsInArrears(Claim claim, long now) {
    return now < clearUntil && !isLimited() && claim.spacingMicros() == 0;
  }

  /** Notes a grant from a shared store. */
  void cleared(long now) {
    clearUntil = hasQuota ? 0 : now + Arrears.MICROS;
  }

  /** Has every request asked for at the store from now on, and returns whether that is new. */
  boolean expectQuota() {
    boolean first = !hasQuota;
    hasQuota = true;
    clearUntil = 0;
    return first;
  }

  void granted(double units, long now) {
    opening.granted(now);
    if (isProbing()) {
      probe.sent(now);
    }
    tally.granted(units);
    spacing.granted(units, bucket.windows());
    pace.granted();
  }

  void ended(double units, long now) {
    opening.ended(now);
    tally.ended(units);
    version++;
  }

  boolean isProbing() {
    return !probe.isAnswered() && service.probes(name);
  }

  void probeEnded(boolean replied) {
    probe.ended(replied);
    version++;
  }

  /** Notes units that were granted and not used. The time set aside for them is not lost either. */
  void refunded(double units) {
    spacing.refunded(units, evenPace());
    liftHolds();
  }

  /** Has whoever was refused here ask again. */
  void liftHolds() {
    allHoldsLiftedIn = ++version;
  }

  long version() {
    return version;
  }

  /** Returns whether something has come back that may lift the hold. */
  boolean changedSince(Hold hold) {
    return (hold.reason() == Reason.CONCURRENCY ? version : allHoldsLiftedIn) > hold.version();
  }

  /** Returns whether this process holds every slot, and so will know when one comes free. */
  boolean holdsEverySlot() {
    return tally.open() >= bucket.concurrency();
  }

  /** Returns the units a second that refusals have slowed this bucket to, or infinity. */
  double slowedTo(long now) {
    double slowed = pace.unitsPerSecond(now);
    return slowed < evenPace() ? slowed : Double.POSITIVE_INFINITY;
  }

  /** Returns the units a second that spread the windows of up to a minute evenly, or infinity. */
  double evenPace() {
    double slowest = Double.POSITIVE_INFINITY;
    for (Window window : bucket.windows()) {
      if (window.micros() <= LimitStore.LONG_WINDOW_MICROS) {
        slowest = Math.min(slowest, window.units() * SECOND / window.micros());
      }
    }
    return slowest;
  }

  /** Returns how long this bucket may have to wait for its next turn after another job took one. */
  long turnMicros() {
    return bucket.windows().isEmpty() ? 0 : bucket.windows().getFirst().micros();
  }

  /** Returns how long the bucket takes to empty, or zero if a window is too long to wait for. */
  long refillMicros() {
    Window longest = bucket.windows().isEmpty() ? null : bucket.windows().getLast();
    return longest == null || longest.micros() > LimitStore.LONG_WINDOW_MICROS
        ? 0
        : longest.micros() + longest.guardMicros();
  }

  boolean isForgettable(long now) {
    return ServiceLimits.isMember(name)
        && tally.open() == 0
        && announced == null
        && Double.isInfinite(pace.unitsPerSecond(now));
  }
}
