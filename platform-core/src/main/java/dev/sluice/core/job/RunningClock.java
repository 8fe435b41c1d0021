package dev.sluice.core.job;

import dev.sluice.core.time.Scheduler;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Counts down a job's timeout, standing still while the job or a call that it made waits for a
 * turn.
 */
final class RunningClock {
  /** Most jobs end sooner than this, and so never need a timer for a longer timeout. */
  static final long ARM_WITHIN_MICROS = 1_000_000;

  private final Scheduler scheduler;
  private final @Nullable RunningClock parent;

  /** Runs on the timer's thread, so it must be quick. */
  private final Runnable onTimeout;

  /** No monitor: setting a timer may park, and on JDK 21 that would pin the thread's carrier. */
  private final ReentrantLock lock = new ReentrantLock();

  private boolean armed;
  private long remaining;
  private long runningSince;
  private Scheduler.@Nullable Timer timer;

  /** The waits under way. Not having started counts as one, and so does having stopped. */
  private int waits = 1;

  RunningClock(
      Scheduler scheduler, long timeoutMicros, @Nullable RunningClock parent, Runnable onTimeout) {
    this.scheduler = scheduler;
    this.remaining = timeoutMicros;
    this.armed = timeoutMicros <= ARM_WITHIN_MICROS;
    this.parent = parent;
    this.onTimeout = onTimeout;
  }

  /** Lets the clock set its timer. {@link Runs} calls it within {@link #ARM_WITHIN_MICROS}. */
  void arm() {
    lock.lock();
    try {
      armed = true;
      setTimer();
    } finally {
      lock.unlock();
    }
  }

  void start() {
    count(-1);
  }

  void stop() {
    count(1);
  }

  void waiting(boolean waiting) {
    count(waiting ? 1 : -1);
    if (parent != null) {
      parent.waiting(waiting);
    }
  }

  private void count(int change) {
    lock.lock();
    try {
      if (waits == 0) {
        remaining -= scheduler.now() - runningSince;
      }
      waits += change;
      if (waits == 0) {
        runningSince = scheduler.now();
        setTimer();
      } else if (timer != null) {
        timer.cancel();
        timer = null;
      }
    } finally {
      lock.unlock();
    }
  }

  private void setTimer() {
    if (armed && waits == 0 && timer == null) {
      long left = Math.max(0, runningSince + remaining - scheduler.now());
      timer = scheduler.schedule(left, onTimeout);
    }
  }
}
