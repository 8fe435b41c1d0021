package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change;
import dev.sluice.core.limit.Ledgers;
import dev.sluice.core.limit.Slots;
import dev.sluice.core.limit.file.AmendmentQueue.Ticket;
import dev.sluice.core.limit.file.SharedLedgers.Work;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Usage;
import dev.sluice.spi.limit.Verdict;
import dev.sluice.spi.limit.Verdict.Granted;
import dev.sluice.spi.limit.Verdict.Reason;
import dev.sluice.spi.limit.Verdict.Refused;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The limit store that a user's processes share through a folder, and that outlives them.
 *
 * <p>It keeps its own count of the slots that it holds, and states that count anew whenever the
 * journal's may be wrong. One lock guards the count and the ledgers.
 */
public final class FileStore implements LimitStore {
  /** The journal holds 65,535 bytes of a key, and a character takes up to three. */
  private static final int LONGEST_KEY = 20_000;

  private final ReentrantLock lock = new ReentrantLock();
  private final SharedLedgers shared;
  private final Slots held = new Slots();
  private final AmendmentQueue amendments = new AmendmentQueue();

  /** Whether the journal's count of our slots may be wrong. */
  private boolean miscounted;

  private boolean retrying;
  private boolean closed;

  FileStore(Path dir, MachineClocks clocks) {
    shared = new SharedLedgers(dir.toAbsolutePath(), clocks);
  }

  /** Returns the store in a folder. It touches no disk until it is used. */
  public static LimitStore open(Path dir) {
    return new FileStore(dir, new MachineClocks());
  }

  @Override
  public Verdict tryAcquire(List<Claim> claims, Priority priority) throws IOException {
    for (Claim claim : claims) {
      checkKey(claim.bucket());
    }
    return inTurn(System.nanoTime(), turn -> acquire(claims, priority, turn));
  }

  @Override
  public long amend(Bucket bucket, long countedAt, double withdrawn, double added, boolean freeSlot)
      throws IOException {
    checkKey(bucket);
    long askedAt = System.nanoTime();
    Ticket ticket =
        amendments.join(new Change.Amendment(bucket, countedAt, withdrawn, added, freeSlot));
    if (!ticket.isWritten()) {
      writeInOwnTurn(ticket, askedAt);
    }
    return ticket.writtenAt();
  }

  @Override
  public void pause(Bucket bucket, long micros) throws IOException {
    checkKey(bucket);
    inTurn(System.nanoTime(), turn -> write(new Change.Pause(bucket.key(), micros), turn));
  }

  @Override
  public void reportRemaining(Bucket bucket, double units, long resetInMicros) throws IOException {
    checkKey(bucket);
    Change report = new Change.Report(bucket.key(), units, resetInMicros);
    inTurn(System.nanoTime(), turn -> write(report, turn));
  }

  @Override
  public Usage usage(Bucket bucket) throws IOException {
    return ask((ledgers, now) -> ledgers.usage(bucket, now));
  }

  @Override
  public List<String> keys(String prefix) throws IOException {
    return ask((ledgers, now) -> ledgers.keys(prefix, now));
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public void close() throws IOException {
    lock.lock();
    try {
      closed = true;
      shared.closeFiles();
    } finally {
      lock.unlock();
    }
  }

  private Verdict acquire(List<Claim> claims, Priority priority, Turn turn) throws IOException {
    Verdict verdict = turn.ledgers().judge(claims, priority, turn.now());
    if (verdict instanceof Refused refused
        && refused.reason() == Reason.CONCURRENCY
        && turn.freeSlotsOfTheDead()) {
      verdict = turn.ledgers().judge(claims, priority, turn.now());
    }
    List<String> leased = verdict instanceof Granted ? keysWithSlots(claims) : List.of();
    if (!leased.isEmpty()) {
      turn.takeLease();
    }
    write(Change.after(verdict, claims, priority), turn);
    leased.forEach(held::lease);
    return verdict;
  }

  private static List<String> keysWithSlots(List<Claim> claims) {
    List<String> keys = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      if (claim.bucket().concurrency() > 0) {
        keys.add(claim.bucket().key());
      }
    }
    return keys;
  }

  private static void checkKey(Bucket bucket) throws UnusableStoreException {
    if (bucket.key().length() > LONGEST_KEY) {
      throw UnusableStoreException.keyTooLong(bucket.key().length(), LONGEST_KEY);
    }
  }

  private void writeInOwnTurn(Ticket ticket, long askedAt) throws IOException {
    lock.lock();
    try {
      if (!ticket.isWritten()) {
        inTurn(askedAt, turn -> write(null, turn));
      }
    } finally {
      if (!ticket.isWritten()) {
        abandon(ticket);
      }
      lock.unlock();
    }
  }

  /** Writes the gathered amendments, and then the change if there is one. Returns their time. */
  private long write(@Nullable Change change, Turn turn) throws IOException {
    List<Ticket> tickets = amendments.gathered();
    List<Change> changes = new ArrayList<>(tickets.size() + 1);
    tickets.forEach(ticket -> changes.add(ticket.amendment));
    if (change != null) {
      changes.add(change);
    }
    turn.record(changes);
    amendments.noteWrite(changes.size());
    for (Ticket ticket : tickets) {
      retire(ticket);
      ticket.written(turn.now());
    }
    return turn.now();
  }

  /** Gives up an amendment that could not be written. Its slot goes back all the same. */
  private void abandon(Ticket ticket) {
    retire(ticket);
    miscounted |= ticket.amendment.freeSlot();
    if (miscounted && !retrying) {
      retrying = true;
      Thread.ofVirtual().inheritInheritableThreadLocals(false).start(this::retryUntilCounted);
    }
  }

  private void retire(Ticket ticket) {
    amendments.remove(ticket);
    if (ticket.amendment.freeSlot()) {
      held.free(ticket.amendment.bucket().key());
    }
  }

  /** Answers a question, and makes no files for the sake of it. */
  private <T> T ask(BiFunction<Ledgers, Long, T> question) throws IOException {
    long askedAt = System.nanoTime();
    lock.lock();
    try {
      if (shared.isBlank()) {
        return question.apply(new Ledgers(), 0L);
      }
      return inTurn(
          askedAt,
          turn -> {
            turn.freeSlotsOfTheDead();
            return question.apply(turn.ledgers(), turn.now());
          });
    } finally {
      lock.unlock();
    }
  }

  private <T> T inTurn(long askedAt, Work<T> work) throws IOException {
    lock.lock();
    try {
      amendments.gather();
      if (closed) {
        throw new IOException("the limit store is closed.");
      }
      return shared.inTurn(
          askedAt,
          turn -> {
            restateSlots(turn);
            return work.doIn(turn);
          });
    } finally {
      lock.unlock();
    }
  }

  /**
   * Tells the journal which slots we hold, if it may be wrong about them. The same entry serves to
   * record a jump of the clock. Without one, each later process would measure from before the jump,
   * and time could stand still for them.
   */
  private void restateSlots(Turn turn) throws IOException {
    miscounted |= !held.isEmpty() && turn.takeLease();
    if (miscounted || turn.followsClockJump()) {
      turn.record(List.of(new Change.SlotCount(held)));
      miscounted = false;
    }
  }

  /** Others may wait for the slots, and this process may never use the store again. */
  private void retryUntilCounted() {
    while (true) {
      LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(POLL_MICROS));
      lock.lock();
      try {
        if (closed || !miscounted) {
          retrying = false;
          return;
        }
        inTurn(System.nanoTime(), Turn::now);
      } catch (IOException stillFailing) {
        // Whoever uses the store meanwhile is told why.
      } finally {
        lock.unlock();
      }
    }
  }
}
