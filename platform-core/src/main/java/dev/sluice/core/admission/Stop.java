package dev.sluice.core.admission;

import org.jspecify.annotations.Nullable;

/**
 * Why a lane's head cannot go just now.
 *
 * @param at what must change first, unless time alone is enough
 * @param hold the longest that is known to be in the head's way, whatever the cause
 */
record Stop(Cause cause, Obstacle at, @Nullable Hold hold) {
  enum Cause {
    /** The store is being asked about the head. */
    OWN_QUESTION,
    /** The lane has its share of the running jobs. */
    OWN_RUNNING_JOBS,
    /** A meter has refused the head. */
    OWN_HOLD,
    RUNNING_JOBS,
    /** An earlier lane has reserved a meter until its hold ends. */
    EARLIER_HOLD,
    FULL_POOL,
    /** An earlier lane has reserved a meter until the store answers. */
    EARLIER_QUESTION;

    /** Returns whether every later lane that needs the same obstacle is stopped too. */
    boolean stopsLaterLanes() {
      return this != OWN_QUESTION && this != OWN_RUNNING_JOBS && this != OWN_HOLD;
    }

    /** Returns whether the head lacks nothing but the store's word. */
    boolean awaitsStore() {
      return this == OWN_QUESTION || this == EARLIER_QUESTION;
    }
  }
}
