package dev.sluice.core.admission;

import dev.sluice.core.Wait;
import dev.sluice.core.limit.Rates;
import dev.sluice.spi.error.BusyException;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.limit.Bucket.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a caller is told who is refused at the gate. */
public final class Reports {
  private static final Duration SOON = Duration.ofSeconds(1);

  private Reports() {}

  /** Returns the refusal of a caller who will not wait this long. */
  public static BusyException tooLong(Wait wait, Duration allowed) {
    return tooLong(wait, allowed, ", or allow a longer wait");
  }

  static BusyException tooLong(Wait wait, Waiter waiter) {
    long micros = waiter.longestWait();
    Duration allowed = Duration.of(micros, ChronoUnit.MICROS);
    return waiter.keepsSomethingHeld() && micros == Gate.HOLDING_WAIT_MICROS
        ? tooLong(
            wait,
            allowed,
            " (a job may wait no longer while it has a response open or is inside a client's hook)")
        : tooLong(wait, allowed);
  }

  private static BusyException tooLong(Wait wait, Duration allowed, String advice) {
    return busy(
        "The call cannot go ahead within %s: it waits for %s, with %s ahead of it; retry in %s%s."
            .formatted(
                seconds(allowed), wait.reason(), wait.ahead(), seconds(retryAfter(wait)), advice),
        wait);
  }

  static BusyException queueFull(Wait wait, int maxWaiting) {
    return busy(
        "%s calls already wait for %s; retry in %s, or raise admission.max-waiting."
            .formatted(maxWaiting, wait.reason(), seconds(retryAfter(wait))),
        wait);
  }

  /** Returns the refusal of a demand that is larger than one of its windows, or null. */
  static @Nullable InvalidInputException neverFits(List<Need> needs) {
    for (Need need : needs) {
      for (Window window : need.meter().bucket().windows()) {
        if (need.units() > window.units()) {
          return new InvalidInputException(
              "The call needs %s units of %s, which its limit of %s can never grant; ask for less at a time."
                  .formatted(
                      plain(BigDecimal.valueOf(need.units())),
                      need.meter().label(),
                      Rates.format(window.units(), window.micros())));
        }
      }
    }
    return null;
  }

  public static LLMReadableCheckedException closed() {
    return new LLMReadableCheckedException(
        ErrorCode.CANCELLED, "The platform has closed; call again once it runs.");
  }

  private static BusyException busy(String message, Wait wait) {
    return new BusyException(message, wait.service(), retryAfter(wait));
  }

  private static Duration retryAfter(Wait wait) {
    return wait.expected().toMillis() == 0 ? SOON : wait.expected();
  }

  /** Rounds up: to a tenth of a second, and to whole seconds from ten on. */
  private static String seconds(Duration duration) {
    long tenths = Math.ceilDiv(duration.toMillis(), 100);
    return plain(BigDecimal.valueOf(tenths < 100 ? tenths : Math.ceilDiv(tenths, 10) * 10, 1))
        + " s";
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }
}
