package dev.sluice.launcher.batch;

import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * The failures that may be their rows' own, or the first signs of a fault that every row would hit.
 *
 * <p>One becomes its row's outcome when a call that began after it is answered. Those beyond the
 * last answered row form the streak. It goes by rows and not by time, because failures that were
 * retried come in last and together, however far apart their rows lie.
 */
final class Suspects {
  /** This many in a row are telling, if they are of a kind that seldom strikes one row alone. */
  static final int TELLING_STREAK = 8;

  private static final int LONG_STREAK = 50;
  private static final int SPENT_STREAK = 3;

  private final Set<String> fixedServices;
  private final NavigableMap<Long, Suspect> byRow = new TreeMap<>();
  private boolean everAnswered;
  private long lastAnsweredRow = -1;

  private record Suspect(Flight flight, LLMReadableCheckedException failure, Fault fault) {}

  /**
   * Starts with no suspect.
   *
   * @param everAnswered whether an earlier run of the batch had a result
   */
  Suspects(Set<String> fixedServices, boolean everAnswered) {
    this.fixedServices = fixedServices;
    this.everAnswered = everAnswered;
  }

  void add(Flight flight, LLMReadableCheckedException failure) {
    byRow.put(flight.task.number(), new Suspect(flight, failure, Fault.of(failure, fixedServices)));
  }

  /** Takes note of a call that showed the service to be in order. */
  void answered(Flight answer) throws IOException {
    everAnswered = true;
    lastAnsweredRow = Math.max(lastAnsweredRow, answer.task.number());
    for (Iterator<Suspect> all = byRow.values().iterator(); all.hasNext(); ) {
      Flight failed = all.next().flight();
      if (answer.startedAt() - failed.endedAt() > 0) {
        failed.recordFailure();
        all.remove();
      }
    }
  }

  boolean isEmpty() {
    return byRow.isEmpty();
  }

  /** Returns whether so many rows have failed in a row that the rest should wait. */
  boolean isAlarming() {
    return streak().size() >= LONG_STREAK || telling() >= TELLING_STREAK || isConclusive();
  }

  /** Returns whether trying a sample of later rows would only prolong the wait. */
  boolean isConclusive() {
    return streak().stream().filter(suspect -> suspect.fault() == Fault.SPENT).count()
        >= SPENT_STREAK;
  }

  /** Returns whether the failures are not to be held against their rows, when no more will come. */
  boolean pointElsewhere() {
    return byRow.values().stream().anyMatch(suspect -> suspect.fault() == Fault.OUTAGE)
        || (!everAnswered && telling() > 0);
  }

  void recordAll() throws IOException {
    for (Suspect suspect : byRow.values()) {
      suspect.flight().recordFailure();
    }
    byRow.clear();
  }

  /** Returns the failure that best explains the others. */
  LLMReadableCheckedException clearest() {
    return byRow.descendingMap().values().stream()
        .reduce((best, other) -> best.fault() == Fault.UNCLEAR ? other : best)
        .orElseThrow()
        .failure();
  }

  private Collection<Suspect> streak() {
    return byRow.tailMap(lastAnsweredRow, false).values();
  }

  private long telling() {
    return streak().stream()
        .filter(
            suspect ->
                switch (suspect.fault()) {
                  case OUTAGE, ACCOUNT, SPENT -> true;
                  case FORBIDDEN -> !everAnswered;
                  case UNCLEAR -> false;
                })
        .count();
  }
}
