package dev.sluice.core.limit;

import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict;
import dev.sluice.spi.limit.Verdict.Refused;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to the ledgers, and its form in a journal. It records what was decided,
 * never a question, so a process that replays it needs to know none of the limits.
 */
public sealed interface Change {
  void applyTo(Ledgers ledgers, long holder, long now);

  /** Writes a letter for the kind, then the components in their order. */
  void write(DataOutput out) throws IOException;

  /** Returns what follows from a verdict, or null if nothing does. */
  static @Nullable Change after(Verdict verdict, List<Claim> claims, Priority priority) {
    if (!(verdict instanceof Refused refused)) {
      return new Grant(priority, claims);
    }
    return priority == Priority.INTERACTIVE
        ? new InteractiveWait(claims.get(refused.claim()).bucket().key(), refused.waitMicros())
        : null;
  }

  static Change read(DataInput in) throws IOException {
    return switch (in.readByte()) {
      case 'G' -> new Grant(Priority.valueOf(in.readUTF()), readClaims(in));
      case 'H' -> new InteractiveWait(in.readUTF(), in.readLong());
      case 'A' ->
          new Amendment(
              readBucket(in), in.readLong(), in.readDouble(), in.readDouble(), in.readBoolean());
      case 'P' -> new Pause(in.readUTF(), in.readLong());
      case 'R' -> new Report(in.readUTF(), in.readDouble(), in.readLong());
      case 'S' -> new SlotCount(Slots.read(in));
      default -> throw new IOException("an entry is of no known kind");
    };
  }

  record Grant(Priority priority, List<Claim> claims) implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      for (Claim claim : claims) {
        String key = claim.bucket().key();
        ledgers.ledger(key, now).grant(claim, priority, now, Ledgers.pendingTime(now));
        if (claim.bucket().concurrency() > 0) {
          ledgers.slotsOf(holder).lease(key);
        }
      }
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('G');
      out.writeUTF(priority.name());
      out.writeInt(claims.size());
      for (Claim claim : claims) {
        writeBucket(claim.bucket(), out);
        out.writeDouble(claim.units());
        out.writeLong(claim.spacingMicros());
      }
    }
  }

  /** An interactive claim was refused. */
  record InteractiveWait(String key, long waitMicros) implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      ledgers.ledger(key, now).holdForInteractive(waitMicros, now);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('H');
      out.writeUTF(key);
      out.writeLong(waitMicros);
    }
  }

  record Amendment(Bucket bucket, long countedAt, double withdrawn, double added, boolean freeSlot)
      implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      ledgers.ledger(bucket.key(), now).amend(bucket, countedAt, withdrawn, added, now);
      if (freeSlot) {
        ledgers.slotsOf(holder).free(bucket.key());
      }
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('A');
      writeBucket(bucket, out);
      out.writeLong(countedAt);
      out.writeDouble(withdrawn);
      out.writeDouble(added);
      out.writeBoolean(freeSlot);
    }
  }

  record Pause(String key, long micros) implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      ledgers.ledger(key, now).pause(micros, now);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('P');
      out.writeUTF(key);
      out.writeLong(micros);
    }
  }

  record Report(String key, double units, long resetInMicros) implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      ledgers.ledger(key, now).reportRemaining(units, resetInMicros, now);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('R');
      out.writeUTF(key);
      out.writeDouble(units);
      out.writeLong(resetInMicros);
    }
  }

  /** The holder has these slots and no others. */
  record SlotCount(Slots slots) implements Change {
    @Override
    public void applyTo(Ledgers ledgers, long holder, long now) {
      ledgers.replaceSlots(holder, slots);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeByte('S');
      slots.write(out);
    }
  }

  private static void writeBucket(Bucket bucket, DataOutput out) throws IOException {
    out.writeUTF(bucket.key());
    out.writeInt(bucket.concurrency());
    out.writeLong(bucket.keepMicros());
  }

  private static Bucket readBucket(DataInput in) throws IOException {
    return new Bucket(in.readUTF(), List.of(), in.readInt(), in.readLong());
  }

  private static List<Claim> readClaims(DataInput in) throws IOException {
    List<Claim> claims = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      claims.add(new Claim(readBucket(in), in.readDouble(), in.readLong()));
    }
    return claims;
  }
}
