package dev.sluice.core.limit;

import dev.sluice.spi.limit.Bucket.Window;

/**
 * Decides which requests are counted at their reply and not when they left.
 *
 * <p>A request arrives somewhere between the two. Where its reply is slower than the service's
 * quickest, the delay may have been on the way in, and counting it early would let the next
 * window's request arrive too soon after it. Counting it at the reply is always safe, but costs
 * allowance, and a service whose work simply varies would cost too much. So the time that is given
 * up is paid from a credit, which each reply tops up by a small share of the window.
 */
public final class Lateness {
  /** For each unit of the window. It covers a start-up, when both sides are at their slowest. */
  private static final long MOST_CREDIT_MICROS = 150_000;

  private static final double EARNED_BY_SLOW_REPLY = 0.015;

  /** A service that answers at once shows that its slow replies are delays, not work. */
  private static final double EARNED_BY_QUICK_REPLY = 0.05;

  private static final int REPLIES_TO_RAISE_QUICKEST = 16;

  /** The quickest recent reply: it drops at once, and rises slowly. */
  private long quickest;

  /** How far the credit is below its most. */
  private double spent;

  /** Returns whether replies come so soon that a request's stamp is best left until its reply. */
  public synchronized boolean awaitsReply(Window window) {
    return quickest <= harmless(window) && credit(window) > 0;
  }

  /**
   * Notes a reply, and returns whether its request is to be counted now.
   *
   * @param awaited whether the request is still counted as pending
   */
  public synchronized boolean countAtReply(long latency, boolean awaited, Window window) {
    boolean late = latency > quickest + harmless(window) && latency <= credit(window);
    double share = latency <= harmless(window) ? EARNED_BY_QUICK_REPLY : EARNED_BY_SLOW_REPLY;
    spent = Math.max(0, spent + (awaited || late ? latency : 0) - share * window.micros());
    quickest = Math.min(latency, quickest + (latency - quickest) / REPLIES_TO_RAISE_QUICKEST);
    return awaited || late;
  }

  public synchronized long quickestReply() {
    return quickest;
  }

  private double credit(Window window) {
    return (double) MOST_CREDIT_MICROS * window.units() - spent;
  }

  /** Returns the delay that the window's guard absorbs with room to spare. */
  private static long harmless(Window window) {
    return window.guardMicros() / 2;
  }
}
