package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change;
import dev.sluice.core.limit.Ledgers;
import dev.sluice.core.limit.Slots;
import java.io.IOException;
import java.util.List;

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

  /** Records changes that this store makes: all of them, or none. */
  void record(List<Change> changes) throws IOException {
    if (!changes.isEmpty()) {
      recordFor(folder.holder(), changes);
    }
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
      if (folder.deleteLeaseIfDead(holder)) {
        recordFor(holder, List.of(new Change.SlotCount(new Slots())));
        found = true;
      }
    }
    return found;
  }

  /** Writes before it applies, so that a write which fails leaves no trace. */
  private void recordFor(long holder, List<Change> changes) throws IOException {
    Journal journal = folder.journal();
    if (journal.needsSnapshot()) {
      journal.replace(replica.snapshot());
    }
    journal.append(Replica.entries(moment, holder, changes));
    changes.forEach(change -> replica.apply(moment, holder, change));
  }
}
