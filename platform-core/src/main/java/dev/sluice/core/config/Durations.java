package dev.sluice.core.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as people write them. */
final class Durations {
  private static final Pattern PART = Pattern.compile("\\G\\s*(\\d+(?:\\.\\d+)?)\\s*([a-z]+)");

  private Durations() {}

  /**
   * Reads {@code 500ms}, {@code 50s}, {@code 10min}, {@code 1.5h}, {@code 1h30m}, {@code 2d} or
   * {@code 0}.
   *
   * @throws IllegalArgumentException for anything else
   */
  static Duration parse(String text) {
    String written = text.strip();
    if (written.equals("0")) {
      return Duration.ZERO;
    }
    BigDecimal nanos = BigDecimal.ZERO;
    int end = -1;
    for (Matcher part = PART.matcher(written); part.find(); end = part.end()) {
      BigDecimal unit = BigDecimal.valueOf(unit(part.group(2), text).getDuration().toNanos());
      nanos = nanos.add(new BigDecimal(part.group(1)).multiply(unit));
    }
    if (end != written.length() || nanos.toBigInteger().bitLength() >= Long.SIZE) {
      throw notADuration(text);
    }
    return Duration.ofNanos(nanos.longValue());
  }

  private static ChronoUnit unit(String name, String text) {
    return switch (name) {
      case "ms" -> ChronoUnit.MILLIS;
      case "s", "sec", "second", "seconds" -> ChronoUnit.SECONDS;
      case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
      case "h", "hour", "hours" -> ChronoUnit.HOURS;
      case "d", "day", "days" -> ChronoUnit.DAYS;
      default -> throw notADuration(text);
    };
  }

  private static IllegalArgumentException notADuration(String text) {
    return new IllegalArgumentException(
        "\"" + text + "\" is not a duration; write one like 500ms, 50s, 10min or 6h.");
  }
}
