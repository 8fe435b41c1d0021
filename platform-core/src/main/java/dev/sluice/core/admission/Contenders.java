package dev.sluice.core.admission;

import dev.sluice.core.admission.Lane.Rank;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The waiting lanes that need one meter. The gate's lock guards it. */
final class Contenders {
  private static final Comparator<Lane> BY_DEADLINE =
      Comparator.<Lane>comparingLong(lane -> lane.deadline).thenComparing(Lane.IN_ORDER);

  final Obstacle obstacle = new Obstacle();

  /** Those that keep later lanes off the meter. */
  final NavigableSet<Lane> reserving = new TreeSet<>(Lane.IN_ORDER);

  /** How many had their last refusal from this meter. A new request must not pass them. */
  int refused;

  /** Those with a deadline, by rank, since a reservation is nothing to the ranks before it. */
  private final Map<Rank, NavigableSet<Lane>> impatient = new EnumMap<>(Rank.class);

  /** Returns the first lane that has reserved the meter, if it comes before the given one. */
  @Nullable Lane reservedBefore(Lane lane) {
    return reserving.lower(lane) == null ? null : reserving.first();
  }

  NavigableSet<Lane> impatient(Rank rank) {
    return impatient.computeIfAbsent(rank, unused -> new TreeSet<>(BY_DEADLINE));
  }

  /** Visits the lanes with a deadline that the pause or a reservation may outlast. */
  void forEachOutlasted(long pausedUntil, Consumer<Lane> action) {
    Lane reserver = reserving.isEmpty() ? null : reserving.first();
    for (Map.Entry<Rank, NavigableSet<Lane>> rank : impatient.entrySet()) {
      Hold hold =
          reserver == null || rank.getKey().compareTo(reserver.rank()) < 0
              ? null
              : reserver.reservesFor;
      long notBefore = Math.max(pausedUntil, hold == null ? 0 : hold.notBefore());
      for (Lane lane : rank.getValue()) {
        if (lane.deadline >= notBefore) {
          break;
        }
        action.accept(lane);
      }
    }
  }
}
