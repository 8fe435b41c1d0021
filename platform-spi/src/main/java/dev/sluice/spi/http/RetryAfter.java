package dev.sluice.spi.http;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** Reads the {@code Retry-After} header. */
public final class RetryAfter {
  /** The longest pause that is believed. A longer one is taken as a mistake, like an epoch time. */
  private static final Duration LONGEST = Duration.ofDays(1);

  private static final Pattern SECONDS = Pattern.compile("\\d*\\.?\\d+");

  private RetryAfter() {}

  /**
   * Returns the pause given in seconds, with or without a fraction, or as a date. A date is
   * measured from the reply's own {@code Date}, so the two clocks need not agree. The result is
   * empty where the header is missing, junk, in the past or more than a day.
   */
  public static Optional<Duration> of(Header[] headers) {
    return Optional.ofNullable(HttpReply.first(headers, HttpHeaders.RETRY_AFTER))
        .map(value -> parse(value.strip(), HttpReply.first(headers, HttpHeaders.DATE)))
        .filter(RetryAfter::isBelievable);
  }

  /** Returns whether a pause is neither negative nor more than a day. */
  public static boolean isBelievable(Duration pause) {
    return !pause.isNegative() && pause.compareTo(LONGEST) <= 0;
  }

  private static @Nullable Duration parse(String value, @Nullable String date) {
    if (SECONDS.matcher(value).matches()) {
      return Duration.ofMillis(Math.round(Double.parseDouble(value) * 1000));
    }
    Instant until = DateUtils.parseStandardDate(value);
    Instant sent = date == null ? null : DateUtils.parseStandardDate(date);
    return until == null ? null : Duration.between(sent == null ? Instant.now() : sent, until);
  }
}
