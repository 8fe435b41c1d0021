package dev.sluice.core.admission;

import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Lanes that have all been stopped by the same obstacles. Whichever of those stops the leader stops
 * the rest too, so they need no look until it has left. The gate's lock guards it.
 */
final class Convoy {
  /** What the lanes have in common. Batch lanes keep apart, so that their first is a leader. */
  record Key(Set<Obstacle> obstacles, boolean batch) {}

  /** Null for a lane that sleeps alone. */
  final @Nullable Key key;

  final NavigableSet<Lane> lanes = new TreeSet<>(Lane.IN_ORDER);
  private @Nullable Obstacle at;

  Convoy(@Nullable Key key) {
    this.key = key;
  }

  Lane leader() {
    return lanes.first();
  }

  /** Moves to an obstacle, or away from all. */
  void moveTo(@Nullable Obstacle obstacle) {
    if (at != null) {
      at.convoys.remove(this);
    }
    at = obstacle;
    if (obstacle != null) {
      obstacle.convoys.add(this);
    }
  }
}
