package dev.sluice.launcher.serve.call;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Totals since the start. Only names of real tools and services are keys, so they stay few. */
public final class CallCounts {
  /** A tool, with {@code ok} or an error code. */
  public record Kind(String tool, String outcome) {}

  /** How many calls have ended, and how long they took in all. */
  public record Total(LongAdder calls, LongAdder nanos) {}

  private final Map<Kind, Total> ended = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> waitedNanos = new ConcurrentHashMap<>();

  public Map<Kind, Total> ended() {
    return Map.copyOf(ended);
  }

  public long waitedNanos(String service) {
    LongAdder nanos = waitedNanos.get(service);
    return nanos == null ? 0 : nanos.sum();
  }

  void add(String tool, String outcome, long nanos) {
    Total total =
        ended.computeIfAbsent(
            new Kind(tool, outcome), kind -> new Total(new LongAdder(), new LongAdder()));
    total.calls().increment();
    total.nanos().add(nanos);
  }

  void waited(String service, long nanos) {
    waitedNanos.computeIfAbsent(service, name -> new LongAdder()).add(nanos);
  }
}
