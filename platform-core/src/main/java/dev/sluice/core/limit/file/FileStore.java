package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change;
import dev.sluice.core.limit.Ledgers;
import dev.sluice.core.limit.Slots;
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
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;

/**
 * The limit store that a user's processes share through a folder, and that outlives them.
 *
 * <p>It keeps its own count of the slots that it holds, and states that count anew whenever the
 * journal's may be wrong. One lock guards the count and the ledgers.
 */
public final class FileStore implements LimitStore {
  private final ReentrantLock lock = new ReentrantLock();
  private final SharedLedgers shared;
  private final Slots held = new Slots();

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
    return inTurn(turn -> acquire(claims, priority, turn));
  }

  @Override
  public long amend(Bucket bucket, long countedAt, double withdrawn, double added, boolean freeSlot)
      throws IOException {
    long askedAt = System.nanoTime();
    lock.lock();
    try {
      return inTurn(
          askedAt, recording(new Change.Amendment(bucket, countedAt, withdrawn, added, freeSlot)));
    } catch (IOException e) {
      miscounted |= freeSlot;
      if (miscounted && !retrying) {
        retrying = true;
        Thread.ofVirtual().inheritInheritableThreadLocals(false).start(this::retryUntilCounted);
      }
      throw e;
    } finally {
      if (freeSlot) {
        held.free(bucket.key());
      }
      lock.unlock();
    }
  }

  @Override
  public void pause(Bucket bucket, long micros) throws IOException {
    inTurn(recording(new Change.Pause(bucket.key(), micros)));
  }

  @Override
  public void reportRemaining(Bucket bucket, double units, long resetInMicros) throws IOException {
    inTurn(recording(new Change.Report(bucket.key(), units, resetInMicros)));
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
    Change change = Change.after(verdict, claims, priority);
    if (change != null) {
      turn.record(shared.holder(), change);
    }
    leased.forEach(held::lease);
    return verdict;
  }

  private static List<String> keysWithSlots(List<Claim> claims) {
    return claims.stream()
        .map(Claim::bucket)
        .filter(bucket -> bucket.concurrency() > 0)
        .map(Bucket::key)
        .toList();
  }

  private Work<Long> recording(Change change) {
    return turn -> {
      turn.record(shared.holder(), change);
      return turn.now();
    };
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

  private <T> T inTurn(Work<T> work) throws IOException {
    return inTurn(System.nanoTime(), work);
  }

  private <T> T inTurn(long askedAt, Work<T> work) throws IOException {
    lock.lock();
    try {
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
   * Also writes after a jump of the clock, though nothing else would be written: or else each later
   * process would measure from before the jump, and for those time could stand still.
   */
  private void restateSlots(Turn turn) throws IOException {
    miscounted |= !held.isEmpty() && turn.takeLease();
    if (miscounted || turn.followsClockJump()) {
      turn.record(shared.holder(), new Change.SlotCount(held));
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
        inTurn(Turn::now);
      } catch (IOException stillFailing) {
        // Whoever uses the store meanwhile is told why.
      } finally {
        lock.unlock();
      }
    }
  }
}
