package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The lanes, their order and their reservations. They are served by rank, and within a rank by how
 * long ago each had a turn, so one that is held back moves to the front.
 *
 * <p>Each change here wakes the lanes that it may concern. The gate's lock guards it.
 */
final class Lanes {
  private final Agenda agenda;
  private final Map<Lane.Key, Lane> byKey = new HashMap<>();
  private int waiters;
  private long turns;

  Lanes(Agenda agenda) {
    this.agenda = agenda;
  }

  int waiters() {
    return waiters;
  }

  /** Returns every lane that has waiters, in no order. No decision may need this. */
  List<Lane> waiting() {
    return byKey.values().stream().filter(lane -> !lane.queue.isEmpty()).toList();
  }

  Lane add(Waiter waiter) {
    Lane lane = byKey.computeIfAbsent(Lane.Key.of(waiter), Lane::new);
    lane.add(waiter);
    waiters++;
    if (lane.queue.size() == 1) {
      list(lane);
    } else if (waiter.stage != Waiter.Stage.NEW || waiter.deadline < lane.deadline) {
      review(lane);
    }
    return lane;
  }

  /** Removes a waiter. If it was served, that ends its lane's turn. */
  void remove(Lane lane, Waiter waiter, boolean served) {
    lane.remove(waiter, served);
    waiters--;
    if (lane.queue.isEmpty()) {
      unlist(lane);
      forgetIfIdle(lane);
    } else if (served) {
      unlist(lane);
      list(lane);
    } else {
      review(lane);
    }
  }

  /** Counts a turn that a batch lane left to an interactive call. */
  void passOver(Lane lane) {
    if (lane.passOver()) {
      unlist(lane);
      list(lane);
    }
  }

  void forgetIfIdle(Lane lane) {
    if (lane.queue.isEmpty() && lane.running == 0) {
      byKey.remove(lane.key, lane);
    }
  }

  /**
   * Has a lane keep later ones off the chosen meters, and off no others.
   *
   * @param hold what it waits out meanwhile, or null for the store's answer
   */
  void reserve(Lane lane, @Nullable Hold hold, Predicate<Meter> chosen) {
    boolean sameHold = Objects.equals(hold, lane.reservesFor);
    lane.reservesFor = hold;
    for (Meter meter : lane.key.meters()) {
      boolean changed =
          chosen.test(meter)
              ? meter.contenders.reserving.add(lane) || !sameHold
              : meter.contenders.reserving.remove(lane);
      if (changed) {
        wakeAt(meter);
      }
    }
  }

  /** Wakes the lanes that are stopped at a meter, and those that can no longer have it in time. */
  void wakeAt(Meter meter) {
    agenda.wake(meter.contenders.obstacle);
    meter.contenders.forEachOutlasted(meter.pace.pausedUntil(), agenda::wake);
  }

  /** Puts a lane at the back of its rank. */
  private void list(Lane lane) {
    lane.moveToBack(++turns);
    review(lane);
  }

  /** Takes a lane out of everything that is sorted by its order. */
  private void unlist(Lane lane) {
    setDeadline(lane, Scheduler.NEVER);
    reserve(lane, null, meter -> false);
    agenda.remove(lane);
  }

  private void review(Lane lane) {
    Waiter impatient = lane.mostImpatient();
    setDeadline(lane, impatient == null ? Scheduler.NEVER : impatient.deadline);
    agenda.wakeAfresh(lane);
  }

  private static void setDeadline(Lane lane, long deadline) {
    if (lane.deadline < Scheduler.NEVER) {
      lane.key.meters().forEach(meter -> meter.contenders.impatient(lane.rank()).remove(lane));
    }
    lane.deadline = deadline;
    if (deadline < Scheduler.NEVER) {
      lane.key.meters().forEach(meter -> meter.contenders.impatient(lane.rank()).add(lane));
    }
  }
}
