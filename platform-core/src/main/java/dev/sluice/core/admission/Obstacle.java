package dev.sluice.core.admission;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Something that lanes are stopped at until it changes: a meter, the pool's places or the cap on
 * running jobs. The gate's lock guards it.
 */
final class Obstacle {
  /** The convoys that were last stopped here. Only the {@link Agenda} changes this. */
  final Set<Convoy> convoys = new LinkedHashSet<>();
}
