package dev.sluice.benchmarks.load;

import static dev.sluice.benchmarks.Table.number;

/**
 * The outcome of one stretch of load.
 *
 * @param calls those that were answered rightly
 * @param failed those that were answered wrongly or not at all
 * @param fault what the first of them looked like
 */
public record Measurement(
    long calls, long failed, String fault, double seconds, double cpuSeconds) {
  public Measurement plus(Measurement more) {
    return new Measurement(
            calls + more.calls, failed, fault, seconds + more.seconds, cpuSeconds + more.cpuSeconds)
        .withFailures(more.failed, more.fault);
  }

  public double callsPerSecond() {
    return calls / seconds;
  }

  public double cpuMicros() {
    return cpuSeconds * 1e6 / calls;
  }

  /** Adds failures from elsewhere, such as the warm-up. */
  public Measurement withFailures(long more, String what) {
    return new Measurement(calls, failed + more, failed > 0 ? fault : what, seconds, cpuSeconds);
  }

  /** Returns the failures as a table's cell. */
  public String failures() {
    return failed == 0
        ? "0"
        : "**%s**: %.300s".formatted(number((double) failed, 0), fault.replaceAll("[\\s|]+", " "));
  }
}
