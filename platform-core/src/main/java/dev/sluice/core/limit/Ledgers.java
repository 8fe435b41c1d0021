package dev.sluice.core.limit;

import static dev.sluice.spi.limit.LimitStore.PENDING_MICROS;

import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Usage;
import dev.sluice.spi.limit.Verdict;
import dev.sluice.spi.limit.Verdict.Granted;
import dev.sluice.spi.limit.Verdict.Refused;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that a store remembers: each bucket's ledger, and each holder's slots. A holder is one open
 * store. Questions change no answer; {@link Change}s do. It is not thread-safe.
 */
public final class Ledgers {
  /** Grants close together share one pending entry, which keeps the end of each log short. */
  private static final long PENDING_GRID_MICROS = 1 << 14;

  private static final int FEWEST_TO_SWEEP = 64;

  private final Map<String, Ledger> byKey = new HashMap<>();
  private final Map<Long, Slots> slotsByHolder = new HashMap<>();
  private int sweepAt = FEWEST_TO_SWEEP;

  /** Returns where a grant's units stand until they are amended. */
  static long pendingTime(long now) {
    return Math.ceilDiv(now + PENDING_MICROS, PENDING_GRID_MICROS) * PENDING_GRID_MICROS;
  }

  public Verdict judge(List<Claim> claims, Priority priority, long now) {
    Refused longest = null;
    for (int i = 0; i < claims.size(); i++) {
      Bucket bucket = claims.get(i).bucket();
      int slots = bucket.concurrency() > 0 ? leased(bucket.key()) : 0;
      Refused refused = ledger(bucket.key(), now).check(i, claims.get(i), priority, slots, now);
      if (refused != null && (longest == null || refused.waitMicros() > longest.waitMicros())) {
        longest = refused;
      }
    }
    return longest != null ? longest : new Granted(pendingTime(now));
  }

  public Usage usage(Bucket bucket, long now) {
    return ledger(bucket.key(), now).usage(bucket, leased(bucket.key()), now);
  }

  public List<String> keys(String prefix, long now) {
    sweep(now);
    return byKey.keySet().stream().filter(key -> key.startsWith(prefix)).toList();
  }

  /** Returns a bucket's ledger. Idle ones are forgotten each time that their number has doubled. */
  Ledger ledger(String key, long now) {
    Ledger ledger = byKey.get(key);
    if (ledger == null) {
      if (byKey.size() >= sweepAt) {
        sweep(now);
      }
      ledger = new Ledger();
      byKey.put(key, ledger);
    }
    return ledger;
  }

  Slots slotsOf(long holder) {
    return slotsByHolder.computeIfAbsent(holder, unused -> new Slots());
  }

  void replaceSlots(long holder, Slots slots) {
    if (slots.isEmpty()) {
      slotsByHolder.remove(holder);
    } else {
      slotsByHolder.put(holder, slots.copy());
    }
  }

  public Set<Long> holders() {
    return Set.copyOf(slotsByHolder.keySet());
  }

  /** Forgets the buckets that nothing holds. */
  public void sweep(long now) {
    byKey.entrySet().removeIf(entry -> entry.getValue().isIdle(now) && leased(entry.getKey()) == 0);
    sweepAt = Math.max(FEWEST_TO_SWEEP, byKey.size() * 2);
  }

  /** Adds what other ledgers have logged since a time on their clock, which is behind ours. */
  public void absorb(Ledgers other, long since, long behind, long now) {
    other.byKey.forEach((key, ledger) -> ledger(key, now).absorb(ledger, since, behind));
  }

  public void write(DataOutput out) throws IOException {
    out.writeInt(byKey.size());
    for (Map.Entry<String, Ledger> entry : byKey.entrySet()) {
      out.writeUTF(entry.getKey());
      entry.getValue().write(out);
    }
    out.writeInt(slotsByHolder.size());
    for (Map.Entry<Long, Slots> entry : slotsByHolder.entrySet()) {
      out.writeLong(entry.getKey());
      entry.getValue().write(out);
    }
  }

  public void read(DataInput in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      Ledger ledger = new Ledger();
      byKey.put(in.readUTF(), ledger);
      ledger.read(in);
    }
    for (int left = in.readInt(); left > 0; left--) {
      slotsByHolder.put(in.readLong(), Slots.read(in));
    }
  }

  private int leased(String key) {
    int leased = 0;
    for (Slots slots : slotsByHolder.values()) {
      leased += slots.count(key);
    }
    return leased;
  }
}
