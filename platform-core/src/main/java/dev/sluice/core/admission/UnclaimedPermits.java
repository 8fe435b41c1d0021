package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.limit.LimitStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * The permits whose request has not come yet, by when the gate takes them back. Without that, a
 * tool that works before it sends would keep the service idle. The gate's lock guards it.
 */
final class UnclaimedPermits {
  /**
   * A job that takes longer than this to send is late, and the next one's permit is kept only this
   * long.
   */
  static final long PROMPT_MICROS = 50_000;

  private final PriorityQueue<Entry> byTime =
      new PriorityQueue<>(Comparator.comparingLong(Entry::due));

  void add(Permit permit, boolean prepaid) {
    if (permit.meter.isLimited()) {
      boolean late = prepaid && permit.meter.jobsSendLate;
      long kept = late ? PROMPT_MICROS : LimitStore.PENDING_MICROS;
      byTime.add(new Entry(permit, permit.grantedAt + kept, prepaid));
    }
  }

  List<Permit> removeOverdue(long now) {
    List<Permit> overdue = new ArrayList<>();
    while (nextDue() <= now) {
      Entry entry = byTime.remove();
      if (entry.prepaid()) {
        entry.permit().meter.jobsSendLate = true;
      }
      overdue.add(entry.permit());
    }
    return overdue;
  }

  long nextDue() {
    while (!byTime.isEmpty() && !byTime.element().permit().isUnclaimed()) {
      byTime.remove();
    }
    return byTime.isEmpty() ? Scheduler.NEVER : byTime.element().due();
  }

  private record Entry(Permit permit, long due, boolean prepaid) {}
}
