package dev.sluice.core.job;

import dev.sluice.core.admission.Reports;
import dev.sluice.core.time.Scheduler;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The jobs that have started and not ended, for their timeouts and for shutting down. */
final class Runs {
  private final Set<Run> running = ConcurrentHashMap.newKeySet();
  private final List<CountDownLatch> watchers = new CopyOnWriteArrayList<>();
  private final AtomicBoolean armingDue = new AtomicBoolean();
  private final Scheduler scheduler;
  private volatile boolean closed;

  Runs(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** One timer arms the clocks of all the jobs that start before it fires. */
  void add(Run run) {
    running.add(run);
    if (!armingDue.get() && !armingDue.getAndSet(true)) {
      scheduler.schedule(RunningClock.ARM_WITHIN_MICROS, this::armClocks);
    }
    if (closed) {
      run.stop(Reports.closed());
    }
  }

  void remove(Run run) {
    running.remove(run);
    if (!watchers.isEmpty() && running.isEmpty()) {
      watchers.forEach(CountDownLatch::countDown);
    }
  }

  boolean isClosed() {
    return closed;
  }

  void stopAll() {
    closed = true;
    running.forEach(run -> run.stop(Reports.closed()));
    if (!awaitNone(Duration.of(Run.GRACE_MICROS, ChronoUnit.MICROS))) {
      running.forEach(Run::abandon);
    }
  }

  boolean awaitNone(Duration patience) {
    CountDownLatch none = new CountDownLatch(1);
    watchers.add(none);
    try {
      return running.isEmpty()
          || none.await(TimeUnit.NANOSECONDS.convert(patience), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return running.isEmpty();
    } finally {
      watchers.remove(none);
    }
  }

  private void armClocks() {
    armingDue.set(false);
    running.forEach(run -> run.clock.arm());
  }
}
