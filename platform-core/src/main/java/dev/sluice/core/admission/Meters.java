package dev.sluice.core.admission;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A service's meters by bucket. There may be one for each of millions of hosts, so idle ones are
 * forgotten each time that their number has doubled. It is thread-safe.
 */
final class Meters {
  private static final int FEWEST_TO_SWEEP = 1024;

  private final Gate gate;
  private final Function<String, Meter> create;

  /** The meters that were lately used, or have something to remember. */
  private final Map<String, Meter> kept = new ConcurrentHashMap<>();

  /** Also those that only a job still refers to: it would never hear of a slot freed on a twin. */
  private final Map<String, WeakReference<Meter>> alive = new ConcurrentHashMap<>();

  private volatile int sweepAt = FEWEST_TO_SWEEP;

  Meters(Gate gate, Function<String, Meter> create) {
    this.gate = gate;
    this.create = create;
  }

  Meter findOrCreate(String bucket) {
    Meter meter = kept.get(bucket);
    if (meter != null) {
      return meter;
    }
    if (kept.size() >= sweepAt) {
      sweep();
    }
    return kept.computeIfAbsent(bucket, this::reviveOrCreate);
  }

  @Nullable Meter find(String bucket) {
    WeakReference<Meter> reference = alive.get(bucket);
    return reference == null ? null : reference.get();
  }

  /** Waits for a meter that is being made, so that a change of limits cannot miss it. */
  synchronized List<Meter> all() {
    return alive.values().stream().map(WeakReference::get).filter(Objects::nonNull).toList();
  }

  private synchronized Meter reviveOrCreate(String bucket) {
    Meter meter = find(bucket);
    if (meter == null) {
      meter = create.apply(bucket);
      alive.put(bucket, new WeakReference<>(meter));
    }
    return meter;
  }

  private void sweep() {
    long now = gate.now();
    gate.locked(() -> kept.values().removeIf(meter -> meter.isForgettable(now)));
    alive.values().removeIf(reference -> reference.refersTo(null));
    sweepAt = Math.max(FEWEST_TO_SWEEP, Math.max(kept.size() * 2, alive.size() / 2));
  }
}
