package dev.sluice.core.limit;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** How many slots one holder has leased, by bucket key. It is not thread-safe. */
public final class Slots {
  private final Map<String, Integer> counts = new HashMap<>();

  int count(String key) {
    return counts.getOrDefault(key, 0);
  }

  public boolean isEmpty() {
    return counts.isEmpty();
  }

  public void lease(String key) {
    counts.put(key, count(key) + 1);
  }

  /** Returns a slot, if one is leased. */
  public void free(String key) {
    int count = count(key);
    if (count > 1) {
      counts.put(key, count - 1);
    } else {
      counts.remove(key);
    }
  }

  Slots copy() {
    Slots copy = new Slots();
    copy.counts.putAll(counts);
    return copy;
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(counts.size());
    for (Map.Entry<String, Integer> entry : counts.entrySet()) {
      out.writeUTF(entry.getKey());
      out.writeInt(entry.getValue());
    }
  }

  static Slots read(DataInput in) throws IOException {
    Slots slots = new Slots();
    for (int left = in.readInt(); left > 0; left--) {
      slots.counts.put(in.readUTF(), in.readInt());
    }
    return slots;
  }
}
