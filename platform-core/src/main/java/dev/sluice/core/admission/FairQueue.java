package dev.sluice.core.admission;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Waiters in one line for each caller, with the lines taking turns. In a line, waiters whose job is
 * already under way stand before the new ones. The waiters are the links, so each costs no more
 * memory, and any of them leaves in constant time.
 */
final class FairQueue {
  private static final int MOST_LINES_TO_COUNT = 64;

  private final SequencedMap<String, Line> lines = new LinkedHashMap<>(2);
  private int size;
  private int underWay;

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void add(Waiter waiter) {
    lines.computeIfAbsent(waiter.options.caller(), unused -> new Line()).add(waiter);
    count(waiter, 1);
  }

  /** Removes a waiter. If it was served, its caller goes to the back. */
  void remove(Waiter waiter, boolean served) {
    Line line = lineOf(waiter);
    line.remove(waiter);
    count(waiter, -1);
    if (line.first == null) {
      lines.remove(waiter.options.caller());
    } else if (served) {
      lines.putLast(waiter.options.caller(), line);
    }
  }

  /** Returns whose turn it is. Where no job may start, that is a new one only if all are. */
  Waiter head(boolean mayStart) {
    Iterator<Line> each = lines.values().iterator();
    Line line = each.next();
    while (!mayStart && underWay > 0 && line.lastUnderWay == null) {
      line = each.next();
    }
    return Objects.requireNonNull(line.first);
  }

  /** Returns a waiter whose job has not started, if there is one. */
  @Nullable Waiter anyNew() {
    if (size > underWay) {
      for (Line line : lines.values()) {
        if (line.last != null && line.last.stage == Waiter.Stage.NEW) {
          return line.last;
        }
      }
    }
    return null;
  }

  /** Returns about how many waiters go before this one. */
  int ahead(Waiter waiter) {
    Line own = lineOf(waiter);
    int before = own.before(waiter);
    if (before == 0) {
      return Objects.equals(lines.firstEntry().getValue(), own) ? 0 : lines.size() - 1;
    }
    // Each further line counts as one, so that the cost does not grow with the callers.
    int ahead = Math.max(0, lines.size() - MOST_LINES_TO_COUNT);
    Iterator<Line> each = lines.values().iterator();
    for (int i = 0; i < MOST_LINES_TO_COUNT && each.hasNext(); i++) {
      ahead += Math.min(each.next().size, before);
    }
    return Math.max(ahead, before);
  }

  private Line lineOf(Waiter waiter) {
    return Objects.requireNonNull(lines.get(waiter.options.caller()));
  }

  private void count(Waiter waiter, int change) {
    size += change;
    if (waiter.stage != Waiter.Stage.NEW) {
      underWay += change;
    }
  }

  private static final class Line {
    private @Nullable Waiter first;
    private @Nullable Waiter last;
    private @Nullable Waiter lastUnderWay;
    private int size;

    void add(Waiter waiter) {
      Waiter before = waiter.stage == Waiter.Stage.NEW ? last : lastUnderWay;
      Waiter after = before == null ? first : before.next;
      link(before, waiter);
      link(waiter, after);
      if (waiter.stage != Waiter.Stage.NEW) {
        lastUnderWay = waiter;
      }
      size++;
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Waiter waiter) {
      if (waiter == lastUnderWay) {
        lastUnderWay = waiter.previous;
      }
      link(waiter.previous, waiter.next);
      waiter.previous = null;
      waiter.next = null;
      size--;
    }

    /**
     * Estimates from the tickets at both ends, since counting would take as long as the line is.
     */
    int before(Waiter waiter) {
      if (waiter.previous == null || first == null || last == null) {
        return 0;
      }
      if (waiter.next == null) {
        return size - 1;
      }
      double share =
          (waiter.ticket - first.ticket) / (double) Math.max(1, last.ticket - first.ticket);
      return Math.clamp(Math.round(share * (size - 1)), 1, size - 1);
    }

    private void link(@Nullable Waiter earlier, @Nullable Waiter later) {
      if (earlier == null) {
        first = later;
      } else {
        earlier.next = later;
      }
      if (later == null) {
        last = earlier;
      } else {
        later.previous = earlier;
      }
    }
  }
}
