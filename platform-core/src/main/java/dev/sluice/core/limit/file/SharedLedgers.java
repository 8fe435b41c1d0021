package dev.sluice.core.limit.file;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Ledgers that the processes of a machine take turns at. Each keeps a replica; in its turn it
 * catches up on the journal, and writes each change there before it applies it. One thread at a
 * time may use it.
 */
final class SharedLedgers {
  /**
   * Guards every use of the files, since a store that closed its own would drop the turn of another
   * in the same process. A literal is one object in the whole JVM, whichever loader loaded us, so
   * its text must never change.
   */
  private static final Object JVM_WIDE_MONITOR = "dev.sluice.core.limit.SharedLedgers";

  private static final int PATIENCE_SECONDS = 5;
  private static final int QUICK_TRIES = 16;
  private static final long LONGEST_PARK_NANOS = 500_000;

  private final Path dir;
  private final MachineClocks clocks;
  private final long holder = StateFolder.newHolder();
  private final Journal.Reader reader = new ReplicaReader();
  private @Nullable StateFolder folder;
  private @Nullable Replica replica;

  /** A history that the journal may lack, because the file that held it is gone. */
  private @Nullable Replica orphan;

  /** The work of one turn. */
  interface Work<T> {
    T doIn(Turn turn) throws IOException;
  }

  SharedLedgers(Path dir, MachineClocks clocks) {
    this.dir = dir;
    this.clocks = clocks;
  }

  /** Returns whether there is no history at all, here or on disk. */
  boolean isBlank() {
    return replica == null && orphan == null && StateFolder.isUnused(dir);
  }

  /** Waits for a turn, until a few seconds after the given {@link System#nanoTime}. */
  <T> T inTurn(long askedAt, Work<T> work) throws IOException {
    boolean interrupted = false;
    int misses = 0;
    try {
      for (int tries = 0; ; tries++) {
        try {
          T result = tryTurn(work);
          if (result != null) {
            return result;
          }
        } catch (NoSuchFileException | FileNotFoundException e) {
          // The folder may be in the middle of being deleted.
          if (++misses > QUICK_TRIES) {
            throw e;
          }
        }
        if (tries < QUICK_TRIES) {
          Thread.onSpinWait();
        } else if (System.nanoTime() - askedAt < TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS)) {
          interrupted |= Thread.interrupted();
          LockSupport.parkNanos(Math.min(tries * 1000L, LONGEST_PARK_NANOS));
        } else {
          throw UnusableStoreException.locked(dir, PATIENCE_SECONDS);
        }
      }
    } catch (UnusableStoreException e) {
      throw e;
    } catch (IOException e) {
      throw UnusableStoreException.failed(dir, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Closes the files, which ends the lease. The next turn would open them again. */
  void closeFiles() throws IOException {
    synchronized (JVM_WIDE_MONITOR) {
      try (StateFolder closing = folder) {
        folder = null;
      }
    }
  }

  /** Returns null if another process has the turn, or the journal must be opened anew. */
  private <T> @Nullable T tryTurn(Work<T> work) throws IOException {
    synchronized (JVM_WIDE_MONITOR) {
      StateFolder files = openFiles();
      try (FileLock turn = files.tryTakeTurn()) {
        if (turn == null) {
          return null;
        }
        OptionalLong length = files.lengthInPlace();
        if (length.isPresent()) {
          return work.doIn(catchUp(files, length.getAsLong()));
        }
        salvage(files);
      }
      closeFiles();
      return null;
    }
  }

  private StateFolder openFiles() throws IOException {
    if (folder == null) {
      if (StateFolder.lacksJournal(dir)) {
        StateFolder.createJournal(dir, holder, Replica.firstSnapshot(orphan, clocks));
      }
      folder = StateFolder.open(dir, holder);
    }
    return folder;
  }

  private Turn catchUp(StateFolder files, long length) throws IOException {
    Journal journal = files.journal();
    journal.catchUp(length, reader);
    Replica current = requireNonNull(replica);
    if (orphan != null) {
      if (current.absorb(orphan, clocks)) {
        journal.replace(current.snapshot());
      }
      orphan = null;
    }
    return new Turn(files, current, current.last().next(clocks));
  }

  /** Keeps what a journal said before it was deleted, as far as it can be read. */
  private void salvage(StateFolder files) throws IOException {
    try {
      files.journal().catchUp(files.length(), reader);
    } catch (UnusableStoreException e) {
      // Deleting a damaged journal is the cure that its message asks for.
    }
    if (orphan == null) {
      orphan = replica;
    }
    replica = null;
  }

  private final class ReplicaReader implements Journal.Reader {
    @Override
    public void restore(byte[] snapshotAndEntries) throws IOException {
      replica = Replica.restore(snapshotAndEntries);
    }

    @Override
    public void replay(byte[] entries) throws IOException {
      requireNonNull(replica).replay(entries);
    }
  }
}
