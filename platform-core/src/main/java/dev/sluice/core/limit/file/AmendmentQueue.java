package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change.Amendment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The amendments that wait for a turn at the journal. Whichever thread writes next writes them all,
 * since a turn's cost is in its system calls and hardly in its bytes.
 *
 * <p>Nobody depends on that favour: a caller whose amendment is still here takes a turn of its own,
 * and so meets any failure itself. Anyone may join; the rest is done under the store's lock.
 */
final class AmendmentQueue {
  /** After this many writes of one change each, waiting for company costs more than it saves. */
  private static final int MOST_LONE_WRITES = 8;

  private final Queue<Ticket> arriving = new ConcurrentLinkedQueue<>();
  private final Queue<Ticket> gathered = new ArrayDeque<>();
  private volatile int loneWrites = MOST_LONE_WRITES;

  /** One amendment's place in the queue. */
  static final class Ticket {
    private static final long UNWRITTEN = Long.MIN_VALUE;

    final Amendment amendment;
    private volatile long writtenAt = UNWRITTEN;

    private Ticket(Amendment amendment) {
      this.amendment = amendment;
    }

    boolean isWritten() {
      return writtenAt != UNWRITTEN;
    }

    long writtenAt() {
      return writtenAt;
    }

    void written(long now) {
      writtenAt = now;
    }
  }

  /**
   * Queues an amendment. While writes are being shared, it then lets the other virtual threads run
   * first, since one of them is likely to take a turn anyway.
   */
  @SuppressWarnings("ThreadPriorityCheck") // Only the cost depends on the scheduler.
  Ticket join(Amendment amendment) {
    Ticket ticket = new Ticket(amendment);
    arriving.add(ticket);
    if (loneWrites < MOST_LONE_WRITES && Thread.currentThread().isVirtual()) {
      Thread.yield();
    }
    return ticket;
  }

  /**
   * Settles which amendments the coming turn may write. It must precede that turn's reading of the
   * clock, or a request could be stamped with a time before it left.
   */
  void gather() {
    for (Ticket ticket = arriving.poll(); ticket != null; ticket = arriving.poll()) {
      gathered.add(ticket);
    }
  }

  List<Ticket> gathered() {
    return List.copyOf(gathered);
  }

  /** Notes how many changes one write held. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer at a time.
  void noteWrite(int changes) {
    loneWrites = changes > 1 ? 0 : Math.min(loneWrites + 1, MOST_LONE_WRITES);
  }

  /** Takes out a ticket that has been gathered. */
  void remove(Ticket ticket) {
    gathered.remove(ticket);
  }
}
