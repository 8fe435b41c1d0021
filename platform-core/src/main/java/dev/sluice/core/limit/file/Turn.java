package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change;
import dev.sluice.core.limit.Ledgers;
import dev.sluice.core.limit.Slots;
import java.io.IOException;

/** What a store may do while it has the journal to itself. All of it happens at one moment. */
final class Turn {
  private final StateFolder folder;
  private final Replica replica;
  private final Moment moment;

  Turn(StateFolder folder, Replica replica, Moment moment) {
    this.folder = folder;
    this.replica = replica;
    this.moment = moment;
  }

  long now() {
    return moment.time();
  }

  /** Returns the ledgers, to be asked. Changes go through {@link #record}. */
  Ledgers ledgers() {
    return replica.ledgers();
  }

  boolean followsClockJump() {
    return moment.hasJumpedSince(replica.last());
  }

  /** Writes a change and then applies it, so that one which fails leaves no trace. */
  void record(long holder, Change change) throws IOException {
    Journal journal = folder.journal();
    if (journal.needsSnapshot()) {
      journal.replace(replica.snapshot());
    }
    journal.append(Replica.entry(moment, holder, change));
    replica.apply(moment, holder, change);
  }

  /**
   * Makes sure that others can see this store to be alive.
   *
   * @return whether they could not before, and so may have freed its slots
   */
  boolean takeLease() throws IOException {
    if (folder.hasLease()) {
      return false;
    }
    freeSlotsOfTheDead();
    folder.takeLease();
    return true;
  }

  /** Returns whether any holder had died. */
  boolean freeSlotsOfTheDead() throws IOException {
    boolean found = false;
    for (long holder : ledgers().holders()) {
      if (!folder.isAlive(holder)) {
        record(holder, new Change.SlotCount(new Slots()));
        found = true;
      }
    }
    return found;
  }
}
