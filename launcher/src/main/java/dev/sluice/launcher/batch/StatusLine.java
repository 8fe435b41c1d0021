package dev.sluice.launcher.batch;

import dev.sluice.core.Wait;
import dev.sluice.launcher.batch.progress.Tally;
import dev.sluice.launcher.cli.Moment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Puts into words how far a run is, how fast it has lately gone and what holds it. */
final class StatusLine {
  private static final int BAR_WIDTH = 10;
  private static final Duration MEMORY = Duration.ofMinutes(1);

  private final OptionalLong total;
  private final Deque<Sample> samples = new ArrayDeque<>();

  private record Sample(Duration time, long ended) {}

  StatusLine(OptionalLong total) {
    this.total = total;
  }

  /** Returns a bar and a space, or nothing where the total is unknown. */
  String bar(Tally tally) {
    if (total.orElse(0) == 0) {
      return "";
    }
    int full = (int) Math.min(BAR_WIDTH, BAR_WIDTH * tally.ended() / total.getAsLong());
    return "[" + "#".repeat(full) + "-".repeat(BAR_WIDTH - full) + "] ";
  }

  String describe(Tally tally, Duration time, Optional<Wait> wait) {
    double rate = rate(new Sample(time, tally.ended()));
    StringBuilder line = new StringBuilder(Count.of(tally.ended()));
    total.ifPresent(all -> line.append('/').append(Count.of(all)));
    line.append(" rows");
    if (tally.failed() > 0) {
      line.append(", ").append(Count.of(tally.failed())).append(" failed");
    }
    if (rate > 0) {
      line.append(", ").append(perTime(rate));
      total.ifPresent(all -> line.append(", ").append(timeLeft(all - tally.ended(), rate, wait)));
    }
    wait.ifPresent(held -> line.append("; waiting for ").append(held.reason()));
    return line.toString();
  }

  private double rate(Sample now) {
    // Only changes are kept, and at least two, so that slow rates show too.
    if (samples.isEmpty() || samples.getLast().ended() != now.ended()) {
      samples.add(now);
    }
    while (samples.size() > 2
        && now.time().minus(samples.getFirst().time()).compareTo(MEMORY) > 0) {
      samples.removeFirst();
    }
    Sample first = samples.getFirst();
    long millis = now.time().minus(first.time()).toMillis();
    return millis == 0 ? 0 : 1000.0 * (now.ended() - first.ended()) / millis;
  }

  private static String perTime(double perSecond) {
    if (perSecond >= 10) {
      return Count.of(Math.round(perSecond)) + "/s";
    }
    return perSecond >= 0.5
        ? String.format(Locale.ROOT, "%.1f/s", perSecond)
        : String.format(Locale.ROOT, "%.1f/min", 60 * perSecond);
  }

  private static String timeLeft(long rows, double rate, Optional<Wait> wait) {
    Duration atThisRate = Duration.ofMillis(Math.round(1000 * rows / rate));
    Duration held = wait.map(Wait::expected).orElse(Duration.ZERO);
    return Moment.length(held.compareTo(atThisRate) > 0 ? held : atThisRate) + " left";
  }
}
