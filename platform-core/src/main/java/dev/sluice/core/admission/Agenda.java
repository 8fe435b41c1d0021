package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which lanes need a look, so that a decision costs the same however many are stopped.
 *
 * <p>A stopped lane sleeps in a {@link Convoy} at an {@link Obstacle}, until its alarm at the
 * latest. A change to the obstacle wakes only the leaders there, and a leader that leaves wakes the
 * next. A crawl's hosts may be stopped by the pool and by their service in turn; they then move
 * between the two as one convoy, and not one by one.
 *
 * <p>Waking a lane needlessly does no harm. The gate's lock guards it.
 */
final class Agenda {
  private static final Comparator<Lane> BY_ALARM =
      Comparator.<Lane>comparingLong(lane -> lane.alarm).thenComparing(Lane.IN_ORDER);

  private final NavigableSet<Lane> awake = new TreeSet<>(Lane.IN_ORDER);
  private final NavigableSet<Lane> alarms = new TreeSet<>(BY_ALARM);
  private final Map<Convoy.Key, Convoy> convoys = new HashMap<>();

  boolean isAnyAwake() {
    return !awake.isEmpty();
  }

  long nextAlarm() {
    return alarms.isEmpty() ? Scheduler.NEVER : alarms.first().alarm;
  }

  /** Returns the first lane that needs a look. It stays awake until it is put to sleep. */
  @Nullable Lane first() {
    return awake.isEmpty() ? null : awake.first();
  }

  void wakeDue(long now) {
    while (nextAlarm() <= now) {
      Lane due = alarms.first();
      setAlarm(due, Scheduler.NEVER);
      wake(due);
    }
  }

  void wake(Lane lane) {
    awake.add(lane);
  }

  void wake(Obstacle changed) {
    for (Convoy convoy : changed.convoys) {
      wake(convoy.leader());
    }
  }

  /** Wakes a lane that may have a new head, which its convoy's obstacles need not stop. */
  void wakeAfresh(Lane lane) {
    leaveConvoy(lane);
    wake(lane);
  }

  void sleep(Lane lane, Stop stop, long alarm) {
    Convoy convoy =
        stop.cause().stopsLaterLanes()
            ? convoys.computeIfAbsent(keyAfter(lane, stop.at()), Convoy::new)
            : new Convoy(null);
    if (!convoy.equals(lane.convoy)) {
      leaveConvoy(lane);
      convoy.lanes.add(lane);
      lane.convoy = convoy;
    }
    if (lane.equals(convoy.leader())) {
      convoy.moveTo(stop.at());
    }
    setAlarm(lane, alarm);
    awake.remove(lane);
  }

  void remove(Lane lane) {
    leaveConvoy(lane);
    setAlarm(lane, Scheduler.NEVER);
    awake.remove(lane);
  }

  /** A lane that was alone forgets its earlier obstacles, or it would never find company. */
  private static Convoy.Key keyAfter(Lane lane, Obstacle obstacle) {
    Convoy before = lane.convoy;
    if (before == null || before.key == null || before.lanes.size() == 1) {
      return new Convoy.Key(Set.of(obstacle), lane.yields());
    }
    Set<Obstacle> obstacles = new HashSet<>(before.key.obstacles());
    obstacles.add(obstacle);
    return new Convoy.Key(obstacles, lane.yields());
  }

  private void leaveConvoy(Lane lane) {
    Convoy convoy = lane.convoy;
    if (convoy == null) {
      return;
    }
    boolean led = lane.equals(convoy.leader());
    convoy.lanes.remove(lane);
    lane.convoy = null;
    if (convoy.lanes.isEmpty()) {
      convoy.moveTo(null);
      convoys.remove(convoy.key);
    } else if (led) {
      wake(convoy.leader());
    }
  }

  private void setAlarm(Lane lane, long alarm) {
    if (alarm != lane.alarm) {
      alarms.remove(lane);
      lane.alarm = alarm;
      if (alarm < Scheduler.NEVER) {
        alarms.add(lane);
      }
    }
  }
}
