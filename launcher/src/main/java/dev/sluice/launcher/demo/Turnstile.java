package dev.sluice.launcher.demo;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * A strict service's rate limit: no second holds more than so many served requests, and there is no
 * grace. It shares no code with the platform's limits, which it is there to check.
 */
final class Turnstile {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /**
   * What the service saw.
   *
   * @param busiestSecond the most arrivals, served or not, in any one second
   */
  record Counts(int served, int refused, int busiestSecond) {}

  private final int perSecond;
  private final Deque<Long> recentArrivals = new ArrayDeque<>();
  private final Deque<Long> recentlyServed = new ArrayDeque<>();
  private int served;
  private int refused;
  private int busiestSecond;

  Turnstile(int perSecond) {
    this.perSecond = perSecond;
  }

  synchronized boolean admits(long nanos) {
    forgetOld(recentArrivals, nanos);
    forgetOld(recentlyServed, nanos);
    recentArrivals.add(nanos);
    busiestSecond = Math.max(busiestSecond, recentArrivals.size());
    if (recentlyServed.size() == perSecond) {
      refused++;
      return false;
    }
    recentlyServed.add(nanos);
    served++;
    return true;
  }

  synchronized Counts counts() {
    return new Counts(served, refused, busiestSecond);
  }

  private static void forgetOld(Deque<Long> times, long now) {
    while (!times.isEmpty() && now - times.getFirst() >= SECOND) {
      times.removeFirst();
    }
  }
}
