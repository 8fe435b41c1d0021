package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Lane.Rank;
import dev.sluice.core.admission.Stop.Cause;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose turn it is and who is refused, from all that is known without the store. It calls
 * nobody and reads no clock. The gate's lock guards it.
 */
final class Referee {
  /**
   * A waiter that lacks only the store's word may overrun its deadline by this much, so that a wait
   * of zero gets its chance, also from a store that must first open its file or connection.
   */
  static final long DEADLINE_GRACE_MICROS = 1_000_000;

  sealed interface Decision {}

  /** The head of a lane may go, if the store agrees. It is still in the lane. */
  record Admission(Lane lane, Waiter head) implements Decision {}

  /** A waiter is out of the queue, and must be told why. */
  record Refusal(Waiter waiter, LLMReadableCheckedException failure) implements Decision {}

  final Agenda agenda = new Agenda();
  final Lanes lanes = new Lanes(agenda);
  final Capacity capacity;

  /** How often a lane has been looked at. It must grow no faster than the jobs. */
  long looks;

  private final int maxWaiting;
  private long tickets;
  private boolean draining;
  private boolean closed;

  Referee(int places, AdmissionSettings settings) {
    this.capacity = new Capacity(places, settings, agenda);
    this.maxWaiting = settings.maxWaiting();
  }

  /** Queues a waiter, and returns the next decision, which need not be about it. */
  @Nullable Decision join(Waiter waiter, CallOptions options, long now) {
    waiter.options = options;
    waiter.ticket = ++tickets;
    waiter.deadline = now + waiter.longestWait();
    boolean isNew = waiter.stage == Waiter.Stage.NEW;
    LLMReadableCheckedException hopeless =
        closed || (draining && isNew) ? Reports.closed() : Reports.neverFits(waiter.demand.needs());
    if (hopeless != null) {
      return new Refusal(waiter, hopeless);
    }
    Lane lane = lanes.add(waiter);
    if (isNew && lane.queue.size() > maxWaiting) {
      return refuse(lane, waiter, Reports.queueFull(describe(lane, waiter, now), maxWaiting));
    }
    if (waiter.deadline < Scheduler.NEVER
        && now + Forecast.leastWait(lane, waiter, stopOf(lane, now), now) > waiter.deadline) {
      return refuseAsLate(lane, waiter, now);
    }
    return next(now);
  }

  /** Takes a waiter out of the queue, and returns false if it was in none. */
  boolean leave(Waiter waiter) {
    Lane lane = waiter.lane;
    if (lane != null) {
      lanes.remove(lane, waiter, false);
    }
    return lane != null;
  }

  /** Looks at the lanes that are awake, in order, until there is a decision or all sleep. */
  @Nullable Decision next(long now) {
    agenda.wakeDue(now);
    for (Lane lane = agenda.first(); lane != null; lane = agenda.first()) {
      looks++;
      Decision decision = lookAt(lane, now);
      if (decision != null) {
        return decision;
      }
    }
    return null;
  }

  /** Ends the turn of a lane whose head was granted its demand. */
  void served(Lane lane, Waiter head) {
    lanes.remove(lane, head, true);
    if (lane.rank() == Rank.INTERACTIVE) {
      passOverRivalsOf(lane, head);
    }
  }

  /** Refuses the jobs that have not started, now and from now on. */
  void drain() {
    draining = true;
    lanes.waiting().forEach(agenda::wake);
  }

  /** Refuses every waiter, now and from now on. */
  void close() {
    closed = true;
    drain();
  }

  boolean isClosed() {
    return closed;
  }

  Wait describe(Lane lane, Waiter waiter, long now) {
    return Forecast.describe(lane, waiter, stopOf(lane, now), capacity, now);
  }

  /** Returns why the lane's head cannot go, or null if it can. It changes nothing. */
  @Nullable Stop stopOf(Lane lane, long now) {
    if (lane.asking) {
      return new Stop(Cause.OWN_QUESTION, lane.key.meters().getFirst().contenders.obstacle, null);
    }
    Waiter head = headOf(lane);
    Hold own = lane.holdOn(head.demand, now);
    Hold earlier = null;
    Obstacle held = null;
    Obstacle asked = null;
    for (Meter meter : lane.key.meters()) {
      Lane reserver = meter.contenders.reservedBefore(lane);
      if (reserver != null && reserver.reservesFor == null) {
        asked = meter.contenders.obstacle;
      } else if (reserver != null) {
        held = meter.contenders.obstacle;
        earlier = Hold.longer(earlier, reserver.reservesFor, now);
      }
    }
    Hold longest = Hold.longer(earlier, own, now);
    if (head.stage == Waiter.Stage.NEW && !capacity.mayStartIn(lane)) {
      Cause cause = capacity.hasRoomIn(lane) ? Cause.RUNNING_JOBS : Cause.OWN_RUNNING_JOBS;
      return new Stop(cause, capacity.runningJobs, longest);
    }
    if (held != null) {
      return new Stop(Cause.EARLIER_HOLD, held, longest);
    }
    if (own != null) {
      return new Stop(Cause.OWN_HOLD, own.meter().contenders.obstacle, own);
    }
    if (lane.key.place() && !capacity.hasPlace()) {
      return new Stop(Cause.FULL_POOL, capacity.fullPool, null);
    }
    return asked == null ? null : new Stop(Cause.EARLIER_QUESTION, asked, null);
  }

  /** Returns a decision about the lane, or else puts it to sleep. */
  private @Nullable Decision lookAt(Lane lane, long now) {
    Waiter unwanted = closed ? headOf(lane) : draining ? lane.queue.anyNew() : null;
    if (unwanted != null) {
      return refuse(lane, unwanted, Reports.closed());
    }
    Stop stop = stopOf(lane, now);
    Waiter impatient = lane.mostImpatient();
    if (impatient != null && isLate(impatient, stop, now)) {
      return refuseAsLate(lane, impatient, now);
    }
    if (stop != null) {
      sleep(lane, stop, now);
      return null;
    }
    Waiter head = headOf(lane);
    // A limit may have been announced since the head joined.
    LLMReadableCheckedException tooLarge = Reports.neverFits(head.demand.needs());
    return tooLarge == null ? new Admission(lane, head) : refuse(lane, head, tooLarge);
  }

  private Waiter headOf(Lane lane) {
    return lane.queue.head(capacity.mayStartIn(lane));
  }

  private static boolean isLate(Waiter waiter, @Nullable Stop stop, long now) {
    if (stop == null || stop.cause().awaitsStore()) {
      return now >= waiter.deadline + DEADLINE_GRACE_MICROS;
    }
    Hold hold = stop.hold();
    return now >= waiter.deadline || (hold != null && hold.notBefore() > waiter.deadline);
  }

  private void sleep(Lane lane, Stop stop, long now) {
    long alarm = lane.deadline + (now < lane.deadline ? 0 : DEADLINE_GRACE_MICROS);
    Hold own = stop.cause() == Cause.OWN_HOLD ? stop.hold() : null;
    if (own == null) {
      lanes.reserve(lane, null, meter -> lane.asking);
    } else {
      lane.refuse(headOf(lane).demand, own);
      lanes.reserve(lane, own, meter -> lane.reservesFrom(meter, own) <= now);
      alarm = Math.min(alarm, lane.nextChangeUnder(own, now));
    }
    agenda.sleep(lane, stop, alarm);
  }

  /**
   * Counts an interactive turn for the first batch lane at each thing that it took. Counting it for
   * all would give each host of a crawl a tenth of the turns.
   */
  private void passOverRivalsOf(Lane lane, Waiter served) {
    Set<Lane> rivals = new LinkedHashSet<>();
    lane.key.meters().forEach(meter -> addFirstBatchLane(meter.contenders.obstacle, rivals));
    if (lane.key.place() && !capacity.hasPlace()) {
      addFirstBatchLane(capacity.fullPool, rivals);
    }
    if (served.startsJob() && !capacity.hasRoomForJob()) {
      addFirstBatchLane(capacity.runningJobs, rivals);
    }
    rivals.forEach(lanes::passOver);
  }

  private static void addFirstBatchLane(Obstacle obstacle, Set<Lane> rivals) {
    if (!obstacle.convoys.isEmpty()) {
      obstacle.convoys.stream()
          .map(Convoy::leader)
          .filter(Lane::yields)
          .min(Lane.IN_ORDER)
          .ifPresent(rivals::add);
    }
  }

  private Refusal refuseAsLate(Lane lane, Waiter waiter, long now) {
    return refuse(lane, waiter, Reports.tooLong(describe(lane, waiter, now), waiter));
  }

  private Refusal refuse(Lane lane, Waiter waiter, LLMReadableCheckedException failure) {
    lanes.remove(lane, waiter, false);
    return new Refusal(waiter, failure);
  }
}
