package dev.sluice.core.limit.file;

import dev.sluice.core.limit.Change;
import dev.sluice.core.limit.Ledgers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One process's copy of what the journal says, and the translation between the two: a snapshot,
 * then entries of a moment, a holder and a change. It is not thread-safe.
 */
final class Replica {
  private final Ledgers ledgers = new Ledgers();

  /**
   * When each file was begun whose history this one includes, by a random number. There is more
   * than one only after a deletion.
   */
  private final Map<Long, Long> beginnings = new HashMap<>();

  private Moment last;

  private Replica(Moment last) {
    this.last = last;
  }

  /** Returns the snapshot for a new file, which goes on from an earlier history if there is one. */
  static byte[] firstSnapshot(@Nullable Replica earlier, MachineClocks clocks) throws IOException {
    Replica first =
        earlier == null ? new Replica(Moment.first(clocks)) : restore(earlier.snapshot());
    first.last = first.last.next(clocks);
    first.beginnings.put(ThreadLocalRandom.current().nextLong(), first.last.time());
    return first.snapshot();
  }

  /** Reads a snapshot and the entries after it. */
  static Replica restore(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    Replica replica = new Replica(Moment.read(in));
    for (int left = in.readInt(); left > 0; left--) {
      replica.beginnings.put(in.readLong(), in.readLong());
    }
    replica.ledgers.read(in);
    replica.replay(in.readAllBytes());
    return replica;
  }

  static byte[] entries(Moment moment, long holder, List<Change> changes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    DataOutputStream out = new DataOutputStream(bytes);
    for (Change change : changes) {
      moment.write(out);
      out.writeLong(holder);
      change.write(out);
    }
    return bytes.toByteArray();
  }

  Ledgers ledgers() {
    return ledgers;
  }

  /** Returns the moment of the newest entry. */
  Moment last() {
    return last;
  }

  void apply(Moment moment, long holder, Change change) {
    last = moment;
    change.applyTo(ledgers, holder, moment.time());
  }

  void replay(byte[] entries) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(entries));
    while (in.available() > 0) {
      apply(Moment.read(in), in.readLong(), Change.read(in));
    }
  }

  byte[] snapshot() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    last.write(out);
    out.writeInt(beginnings.size());
    for (Map.Entry<Long, Long> beginning : beginnings.entrySet()) {
      out.writeLong(beginning.getKey());
      out.writeLong(beginning.getValue());
    }
    ledgers.sweep(last.time());
    ledgers.write(out);
    return bytes.toByteArray();
  }

  /**
   * Adds what this history lacks of another: the use in deleted files, which only running processes
   * still know.
   *
   * @return whether it lacked anything
   */
  boolean absorb(Replica other, MachineClocks clocks) {
    Map<Long, Long> lacking = new HashMap<>(other.beginnings);
    lacking.keySet().removeAll(beginnings.keySet());
    if (lacking.isEmpty()) {
      return false;
    }
    long otherNow = other.last.next(clocks).time();
    last = last.next(clocks);
    long behind = last.time() - otherNow;
    ledgers.absorb(other.ledgers, Collections.min(lacking.values()), behind, last.time());
    lacking.forEach((file, begunAt) -> beginnings.put(file, begunAt + behind));
    return true;
  }
}
