package dev.sluice.core.limit;

import dev.sluice.spi.limit.Bucket.Window;

/**
 * Lets a bucket's first burst out a few requests at a time, so that a limit which is set too high
 * costs few refusals. It is not thread-safe.
 */
public final class Opening {
  private static final long LENGTH_MICROS = 1_000_000;

  /**
   * A cold start can use up most of the opening before the first reply, so this much is left then.
   */
  private static final long AFTER_FIRST_REPLY_MICROS = 700_000;

  /** With replies this slow, so few requests at a time could not use the allowance. */
  private static final long SLOW_REPLY_MICROS = 80_000;

  private static final int FEWEST_AT_ONCE = 10;
  private static final long NOT_BEGUN = -1;

  private long end = NOT_BEGUN;
  private long requestsEnded;

  public void granted(long now) {
    if (end == NOT_BEGUN) {
      end = now + LENGTH_MICROS;
    }
  }

  public void ended(long now) {
    if (requestsEnded++ == 0 && now < end) {
      end = Math.max(end, now + AFTER_FIRST_REPLY_MICROS);
    }
  }

  /** Returns when the opening is over. */
  public long end() {
    return end;
  }

  /**
   * Returns whether one more request must wait for an open one to end.
   *
   * @param quickestReply says little before the second round, since the first is slow on any cold
   *     start
   */
  public boolean holds(int open, Window shortest, long quickestReply, long now) {
    long atOnce = Math.max(FEWEST_AT_ONCE, shortest.units() / 10);
    boolean slowService = requestsEnded > atOnce * 3 / 2 && quickestReply > SLOW_REPLY_MICROS;
    return now < end && open >= atOnce && !slowService;
  }
}
