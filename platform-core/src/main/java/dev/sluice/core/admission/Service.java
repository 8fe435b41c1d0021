package dev.sluice.core.admission;

import dev.sluice.core.ServiceStatus;
import dev.sluice.core.ServiceStatus.BucketStatus;
import dev.sluice.core.ServiceStatus.RateStatus;
import dev.sluice.core.limit.Rates;
import dev.sluice.core.limit.ServiceLimits;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Usage;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service at one origin, with a meter for each bucket in use. It outlives its plugin's reloads.
 */
public final class Service {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** An announced rate may have been rounded down to fit a short window. */
  private static final double ROUNDING = 1.01;

  final LongAdder requests = new LongAdder();
  final LongAdder refusals = new LongAdder();

  private final Gate gate;
  private final String name;
  private final String origin;
  private final Meters meters;
  private final Map<String, Double> used = new ConcurrentHashMap<>();
  private final List<Need> oneRequest;
  private volatile ServiceLimits limits = new ServiceLimits(List.of());
  private volatile @Nullable String requestBuckets;

  public Service(Gate gate, String name, String origin) {
    this.gate = gate;
    this.name = name;
    this.origin = origin;
    this.meters = new Meters(gate, bucketName -> new Meter(this, bucketName, bucket(bucketName)));
    this.oneRequest = List.of(new Need(meters.findOrCreate(Charge.MAIN_BUCKET), 1));
  }

  public String name() {
    return name;
  }

  public String origin() {
    return origin;
  }

  public ServiceLimits limits() {
    return limits;
  }

  /** Returns the units that replies have reported as used, by bucket, with members summed. */
  public Map<String, Double> unitsUsed() {
    return Map.copyOf(used);
  }

  /**
   * Says that this bucket's members count requests, and that replies announce their limits. Each
   * then grants one request a second until a reply has reported what was used of it, unless a rate
   * for a minute or less already sets the pace.
   */
  public void probeBeforeBursting(String family) {
    requestBuckets = family;
  }

  /** Replaces the limits. What has been used stays counted. */
  public void setLimits(ServiceLimits newLimits) {
    if (!newLimits.equals(limits)) {
      limits = newLimits;
      meters.all().forEach(this::applyLimits);
    }
  }

  /**
   * Returns what a request takes: the charges, and one unit in the main bucket unless they name it.
   */
  public List<Need> needs(List<Charge> charges) {
    if (charges.isEmpty()) {
      return oneRequest;
    }
    List<Need> needs = new ArrayList<>(charges.size() + 1);
    if (charges.stream().noneMatch(charge -> charge.bucket().equals(Charge.MAIN_BUCKET))) {
      needs.addAll(oneRequest);
    }
    charges.forEach(
        charge -> needs.add(new Need(meters.findOrCreate(charge.bucket()), charge.units())));
    return Need.merged(needs, Double::sum);
  }

  /** Reads the state of every bucket that has limits of its own or is remembered by the store. */
  public ServiceStatus status() throws IOException {
    LimitStore store = gate.store;
    SortedSet<String> names = new TreeSet<>(List.of(Charge.MAIN_BUCKET));
    limits.all().forEach(limit -> names.add(limit.bucket()));
    store.keys(key("")).forEach(key -> names.add(key.substring(key("").length())));
    List<BucketStatus> buckets = new ArrayList<>();
    for (String bucketName : names) {
      buckets.add(status(bucketName, store));
    }
    return new ServiceStatus(
        name, origin, gate.waitingFor(this), requests.sum(), refusals.sum(), List.copyOf(buckets));
  }

  boolean probes(String bucketName) {
    return countsRequests(bucketName)
        && ratesOver(bucketName).noneMatch(rate -> rate.window().compareTo(MINUTE) <= 0);
  }

  void announce(Meter meter, Limit.Rate rate) {
    if (!rate.equals(meter.announced)) {
      meter.announced = rate;
      applyLimits(meter);
    }
  }

  void countUsed(Charge actual) {
    used.merge(ServiceLimits.familyOf(actual.bucket()), actual.units(), Double::sum);
  }

  private void applyLimits(Meter meter) {
    gate.change(meter, () -> meter.setBucket(bucket(meter.name)));
  }

  private BucketStatus status(String bucketName, LimitStore store) throws IOException {
    Bucket bucket = bucket(bucketName);
    Usage usage = store.usage(bucket);
    List<RateStatus> rates = new ArrayList<>();
    for (Bucket.Window window : bucket.windows()) {
      rates.add(
          new RateStatus(
              Rates.format(window.units(), window.micros()),
              window.units(),
              Duration.of(window.micros(), ChronoUnit.MICROS),
              usage.used().get(rates.size())));
    }
    return new BucketStatus(
        bucketName,
        List.copyOf(rates),
        bucket.concurrency(),
        usage.slots(),
        Duration.of(usage.pauseMicros(), ChronoUnit.MICROS),
        usage.remaining().isPresent() ? usage.remaining().getAsDouble() : null,
        pace(bucketName));
  }

  private @Nullable Double pace(String bucketName) {
    Meter meter = meters.find(bucketName);
    double pace =
        meter == null ? Double.POSITIVE_INFINITY : gate.locked(() -> meter.slowedTo(gate.now()));
    return Double.isInfinite(pace) ? null : pace;
  }

  private Bucket bucket(String bucketName) {
    Meter meter = meters.find(bucketName);
    Limit.Rate announced = meter == null ? null : meter.announced;
    boolean followed =
        announced != null && ratesOver(bucketName).noneMatch(rate -> overrules(rate, announced));
    return limits.bucket(key(bucketName), bucketName, followed ? List.of(announced) : List.of());
  }

  /** Returns the rates that were declared or set for what a bucket counts. */
  private Stream<Limit.Rate> ratesOver(String bucketName) {
    Stream<Limit.Rate> own = limits.rates(bucketName).stream();
    return countsRequests(bucketName)
        ? Stream.concat(own, limits.rates(Charge.MAIN_BUCKET).stream())
        : own;
  }

  private boolean countsRequests(String bucketName) {
    return requestBuckets != null && ServiceLimits.familyOf(bucketName).equals(requestBuckets);
  }

  /** A slower rate for another window, such as a cap for the day, is no leave to burst. */
  private static boolean overrules(Limit.Rate own, Limit.Rate announced) {
    return own.window().equals(announced.window()) || speed(own) > speed(announced) * ROUNDING;
  }

  private static double speed(Limit.Rate rate) {
    return (double) rate.units() / rate.window().toNanos();
  }

  /** Stores keep this key, so changing its form changes their formats. */
  private String key(String bucketName) {
    return name + "@" + origin + "#" + bucketName;
  }
}
