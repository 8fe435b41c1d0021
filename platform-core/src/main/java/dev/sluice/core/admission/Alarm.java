package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * The gate's one timer. It only ever moves earlier, since ringing for nothing is cheaper than a new
 * timer for each call. The gate's lock guards it.
 */
final class Alarm {
  private final Scheduler scheduler;
  private final Runnable ring;
  private Scheduler.@Nullable Timer timer;
  private long setFor = Scheduler.NEVER;

  Alarm(Scheduler scheduler, Runnable ring) {
    this.scheduler = scheduler;
    this.ring = ring;
  }

  void ringBy(long time) {
    if (time < setFor) {
      if (timer != null) {
        timer.cancel();
      }
      setFor = time;
      timer = scheduler.schedule(time - scheduler.now(), ring);
    }
  }

  void rang() {
    setFor = Scheduler.NEVER;
  }
}
