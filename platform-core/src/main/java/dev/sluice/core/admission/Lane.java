package dev.sluice.core.admission;

import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.limit.Priority;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The waiters that need the same resources with the same urgency. Only the head is ever decided on,
 * so a decision costs the same however many wait. The gate's lock guards it.
 */
final class Lane {
  /** Lanes are served in this order. */
  enum Rank {
    /**
     * Waiters that keep others from running: they hold something, or need only their place back.
     */
    UNBLOCKING,
    /** A batch lane taking the tenth of the turns that it keeps. */
    OVERDUE,
    INTERACTIVE,
    BATCH
  }

  /** What all waiters of a lane have in common. */
  record Key(boolean place, List<Meter> meters, String group, boolean batch, boolean unblocking) {
    static Key of(Waiter waiter) {
      List<Meter> meters = new ArrayList<>(waiter.demand.needs().size());
      waiter.demand.needs().forEach(need -> meters.add(need.meter()));
      return new Key(
          waiter.demand.place(),
          meters,
          meters.isEmpty() ? waiter.group() : "",
          waiter.options.batch(),
          waiter.keepsSomethingHeld() || (waiter.stage != Waiter.Stage.NEW && meters.isEmpty()));
    }
  }

  /** No two lanes that wait are equal in it. */
  static final Comparator<Lane> IN_ORDER =
      (one, other) ->
          one.rank == other.rank
              ? Long.compare(one.turn, other.turn)
              : one.rank.compareTo(other.rank);

  private static final int TURNS_BEFORE_BATCH = 9;
  private static final long ALWAYS_WORTH_RESERVING_MICROS = 1_000_000;
  private static final Comparator<Waiter> BY_DEADLINE =
      Comparator.<Waiter>comparingLong(waiter -> waiter.deadline)
          .thenComparingLong(waiter -> waiter.ticket);

  final Key key;
  final FairQueue queue = new FairQueue();

  /** The jobs that started from here and have not ended. */
  int running;

  /** Whether the store is being asked about the head just now. */
  boolean asking;

  /** The earliest among its waiters. Only {@link Lanes} sets it, as sets are sorted by it. */
  long deadline = Scheduler.NEVER;

  /** When it needs a look even if nothing changes. Only the {@link Agenda} sets it, likewise. */
  long alarm = Scheduler.NEVER;

  @Nullable Convoy convoy;

  /** The hold for whose length it reserves meters, unless it does so only while it asks. */
  @Nullable Hold reservesFor;

  private final NavigableSet<Waiter> impatient = new TreeSet<>(BY_DEADLINE);
  private final Set<Meter> refusedBy = new HashSet<>();

  /** What the waiters need in all, for each meter of the key. */
  private final double[] queuedUnits;

  private @Nullable Hold refusal;
  private @Nullable Demand refusedDemand;
  private int passedOver;
  private Rank rank = Rank.BATCH;
  private long turn;

  Lane(Key key) {
    this.key = key;
    this.queuedUnits = new double[key.meters().size()];
  }

  Rank rank() {
    return rank;
  }

  Priority priority() {
    if (!key.batch()) {
      return Priority.INTERACTIVE;
    }
    return rank == Rank.BATCH ? Priority.BATCH : Priority.BATCH_OVERDUE;
  }

  /** Returns whether interactive lanes go first, but for a tenth of the turns. */
  boolean yields() {
    return key.batch() && !key.unblocking();
  }

  boolean needs(Service service) {
    return key.meters().stream().anyMatch(meter -> meter.service.equals(service));
  }

  /** Gives the lane a new place, so it must be in no set that is sorted {@link #IN_ORDER}. */
  void moveToBack(long newTurn) {
    if (yields()) {
      rank = passedOver >= TURNS_BEFORE_BATCH ? Rank.OVERDUE : Rank.BATCH;
    } else {
      rank = key.unblocking() ? Rank.UNBLOCKING : Rank.INTERACTIVE;
    }
    turn = newTurn;
  }

  void add(Waiter waiter) {
    waiter.lane = this;
    queue.add(waiter);
    countUnits(waiter, 1);
    if (waiter.deadline < Scheduler.NEVER) {
      impatient.add(waiter);
    }
  }

  void remove(Waiter waiter, boolean served) {
    waiter.lane = null;
    queue.remove(waiter, served);
    countUnits(waiter, -1);
    if (waiter.deadline < Scheduler.NEVER) {
      impatient.remove(waiter);
    }
    if (served || queue.isEmpty()) {
      setRefusal(null);
      refusedBy.clear();
      passedOver = 0;
    }
  }

  /** Returns the mean of what the other waiters need of the key's meter at this index. */
  double unitsOfOthers(Waiter waiter, int index) {
    double own = waiter.demand.needs().get(index).units();
    return (queuedUnits[index] - own) / Math.max(1, queue.size() - 1);
  }

  /** Returns the waiter with the earliest deadline, if any has one. */
  @Nullable Waiter mostImpatient() {
    return impatient.isEmpty() ? null : impatient.first();
  }

  /** Counts a turn that was left to others, and returns whether that makes the lane overdue. */
  boolean passOver() {
    return rank == Rank.BATCH && ++passedOver >= TURNS_BEFORE_BATCH;
  }

  void refuse(Demand demand, Hold hold) {
    setRefusal(hold);
    refusedDemand = demand;
    refusedBy.add(hold.meter());
  }

  /** Returns the longest hold on the demand: the last refusal if it stands, or a meter's own. */
  @Nullable Hold holdOn(Demand demand, long now) {
    boolean stands = refusal != null && refusal.stands(now) && demand.equals(refusedDemand);
    return Hold.longer(stands ? refusal : null, Hold.on(demand.needs(), now), now);
  }

  /**
   * Returns from when later lanes must keep off the meter while this hold stands. A head that needs
   * several would starve if each were taken while it waits for another. So it keeps those that have
   * refused it before, unless they would be free again by the time that it is ready anyway.
   */
  long reservesFrom(Meter meter, Hold hold) {
    if (!refusedBy.contains(meter)) {
      return Scheduler.NEVER;
    }
    if (rank == Rank.OVERDUE) {
      // A longer wait may be for the tenth of a quota that interactive calls are free to use.
      return hold.notBefore() - Math.max(ALWAYS_WORTH_RESERVING_MICROS, meter.refillMicros());
    }
    return meter.equals(hold.meter())
        ? 0
        : hold.notBefore() - Math.max(ALWAYS_WORTH_RESERVING_MICROS, meter.turnMicros());
  }

  /**
   * Returns when the hold is to be tried again, or before that one more meter is to be reserved.
   */
  long nextChangeUnder(Hold hold, long now) {
    long next = hold.retryAt();
    for (Meter meter : key.meters()) {
      long from = reservesFrom(meter, hold);
      next = from > now ? Math.min(next, from) : next;
    }
    return next;
  }

  private void setRefusal(@Nullable Hold hold) {
    if (refusal != null) {
      refusal.meter().contenders.refused--;
    }
    refusal = hold;
    if (hold != null) {
      hold.meter().contenders.refused++;
    }
  }

  private void countUnits(Waiter waiter, int sign) {
    for (int i = 0; i < queuedUnits.length; i++) {
      queuedUnits[i] += sign * waiter.demand.needs().get(i).units();
    }
  }
}
