package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Load;
import dev.sluice.core.Wait;
import dev.sluice.core.limit.file.UnusableStoreException;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.LimitStoreException;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits a waiter once its whole demand fits.
 *
 * <p>A waiter holds nothing, so no two can block each other. One lock guards the counts, the lanes
 * and the meters. Whoever changes something under it then picks the next step, and takes that step
 * after unlocking: asking the store, or telling a waiter. The gate has no thread of its own, only a
 * timer for when the next hold or deadline ends.
 */
public final class Gate {
  /** How long a waiter that holds something may wait. */
  public static final long HOLDING_WAIT_MICROS = 30_000_000;

  /** How long waiters sit out a store that is down, before they fail with its cause. */
  private static final long OUTAGE_WAIT_MICROS = 2_000_000;

  /**
   * A lane that is moving may overrun a deadline by this much, so that a wait of zero gets its
   * chance, also from a shared store that must first open its file or connection.
   */
  private static final long DEADLINE_GRACE_MICROS = 1_000_000;

  final Arrears arrears;
  volatile LimitStore store;

  private final int places;
  private final AdmissionSettings settings;
  private final Scheduler scheduler;
  private final ReentrantLock lock = new ReentrantLock();
  private final Lanes lanes = new Lanes();
  private final UnclaimedPermits unclaimed = new UnclaimedPermits();

  private int placesHeld;
  private int running;
  private int openPermits;
  private long events;
  private long scans;
  private long storeDownSince = Scheduler.NEVER;
  private long wakeAt = Scheduler.NEVER;
  private Scheduler.@Nullable Timer wake;
  private boolean draining;
  private boolean closed;

  public Gate(int places, AdmissionSettings settings, LimitStore store, Scheduler scheduler) {
    this.places = places;
    this.settings = settings;
    this.store = store;
    this.scheduler = scheduler;
    this.arrears = new Arrears(this, scheduler);
  }

  /**
   * Changes the store before anything is counted, since a plugin may bring it and plugins need a
   * gate.
   */
  public void useStore(LimitStore chosen) {
    store = chosen;
  }

  /** Queues a waiter. It may hear its outcome before this returns. */
  public void enqueue(Waiter waiter, CallOptions options) {
    run(read(() -> join(waiter, options)));
  }

  /** Takes a waiter out of the queue, and returns false if its outcome is already decided. */
  public boolean withdraw(Waiter waiter) {
    boolean withdrawn = read(() -> leave(waiter));
    advance();
    return withdrawn;
  }

  /** Queues a waiter anew under more urgent options, if it is still waiting. */
  public void promote(Waiter waiter, CallOptions options) {
    run(read(() -> leave(waiter) ? join(waiter, options) : null));
  }

  /** Returns what the waiter waits for, unless it waits no longer. */
  public Optional<Wait> describe(Waiter waiter) {
    return read(() -> Optional.ofNullable(waiter.lane).map(lane -> describe(lane, waiter, now())));
  }

  public Load load(int connectionsLeased, int connectionsIdle) {
    return read(
        () ->
            new Load(
                places,
                placesHeld,
                running,
                lanes.waiters(),
                openPermits,
                connectionsLeased,
                connectionsIdle));
  }

  /**
   * Refuses every job that has not started, now and from now on. Running jobs still get their
   * turns.
   */
  public void drain() {
    update(() -> draining = true);
  }

  /** Tells the store all that it has not heard yet. */
  public void flush() {
    arrears.pay();
  }

  /** Refuses every waiter, now and from now on. */
  public void close() {
    update(() -> closed = true);
  }

  /**
   * Asks the store on this thread, and returns null where the needs must queue.
   *
   * @param hadTurn whether the request has had its turn already, and so goes before those who wait
   */
  @Nullable List<Permit> tryAcquire(List<Need> needs, CallOptions options, boolean hadTurn) {
    Priority batch = hadTurn ? Priority.BATCH_OVERDUE : Priority.BATCH;
    Priority priority = options.batch() ? batch : Priority.INTERACTIVE;
    Question question =
        read(
            () -> {
              boolean held = closed || Question.ownHold(needs, now(), events) != null;
              return held || (!hadTurn && isContended(needs))
                  ? null
                  : new Question(needs, priority, now(), events);
            });
    if (question == null) {
      return null;
    }
    question.ask(store);
    if (!question.isGranted()) {
      return null;
    }
    List<Permit> permits = read(() -> issue(question, false));
    advance();
    return permits;
  }

  /** Takes back a place, and ends a job if its lane is given. */
  void release(boolean place, @Nullable Lane startedIn) {
    update(() -> count(place, startedIn, -1));
  }

  int waitingFor(Service service) {
    return read(
        () ->
            lanes.inOrder().stream()
                .filter(
                    lane ->
                        lane.key.meters().stream().anyMatch(meter -> meter.service.equals(service)))
                .mapToInt(lane -> lane.queue.size())
                .sum());
  }

  long now() {
    return scheduler.now();
  }

  /** Numbers a change that may lift a hold. The lock must be held. */
  long nextEvent() {
    return ++events;
  }

  /** Like {@link #nextEvent}, for the end of a permit. */
  long permitEnded() {
    openPermits--;
    return nextEvent();
  }

  /** Makes a change under the lock, and then takes every step that it allows. */
  void update(Runnable change) {
    run(
        read(
            () -> {
              change.run();
              return nextStep();
            }));
  }

  <T extends @Nullable Object> T read(Supplier<T> underLock) {
    lock.lock();
    try {
      return underLock.get();
    } finally {
      lock.unlock();
    }
  }

  private void advance() {
    run(read(this::nextStep));
  }

  private void run(@Nullable Runnable first) {
    for (Runnable step = first; step != null; step = read(this::nextStep)) {
      step.run();
    }
  }

  private @Nullable Runnable join(Waiter waiter, CallOptions options) {
    long now = now();
    waiter.options = options;
    waiter.ticket = nextEvent();
    waiter.deadline = now + Reports.longestWait(waiter);
    LLMReadableCheckedException tooLarge = Reports.neverFits(waiter.demand);
    if (tooLarge != null) {
      return () -> waiter.refused(tooLarge);
    }
    Lane lane = lanes.add(waiter);
    if (waiter.stage == Waiter.Stage.NEW && lane.queue.size() > settings.maxWaiting()) {
      return refuse(
          lane, waiter, Reports.queueFull(describe(lane, waiter, now), settings.maxWaiting()));
    }
    if (waiter.deadline < Scheduler.NEVER
        && now + Reports.leastWait(lane, waiter, now) > waiter.deadline) {
      return refuse(lane, waiter, Reports.tooLong(describe(lane, waiter, now), waiter));
    }
    return nextStep();
  }

  private boolean leave(Waiter waiter) {
    Lane lane = waiter.lane;
    if (lane != null) {
      lanes.drop(lane, waiter);
    }
    return lane != null;
  }

  /** Looks at each lane's head in order, and returns the first thing to do, or sets the timer. */
  private @Nullable Runnable nextStep() {
    long now = now();
    Permit overdue = unclaimed.pollOverdue(now);
    if (overdue != null) {
      return usingStore(() -> reclaim(overdue));
    }
    scans++;
    long due = unclaimed.nextDue();
    // A crawl has a lane for each host, and a full pool is no reason to look at them all.
    boolean stuck = placesHeld == places && lanes.allAwaitAPlace() && !closed && !draining;
    for (Lane lane : stuck ? List.<Lane>of() : lanes.inOrder()) {
      Waiter unwanted = closed ? lane.queue.head(true) : draining ? lane.queue.anyNew() : null;
      if (unwanted != null) {
        return refuse(lane, unwanted, Reports.closed());
      }
      Waiter head = lane.queue.head(mayStart(lane));
      Hold hold = head == null ? null : holdOn(lane, head, now);
      lane.heldBy = hold;
      boolean ready = head != null && hold == null && !(lane.key.place() && placesHeld == places);
      Waiter impatient = lane.mostImpatient();
      if (impatient != null) {
        long limit = impatient.deadline + (ready || lane.asking ? DEADLINE_GRACE_MICROS : 0);
        if (limit <= now || (hold != null && hold.notBefore() > limit)) {
          return refuse(
              lane, impatient, Reports.tooLong(describe(lane, impatient, now), impatient));
        }
        due = Math.min(due, limit);
      }
      if (ready && head != null && !lane.asking && !isBeingAsked(lane)) {
        return admit(lane, head, now);
      }
      reserve(lane, hold, now);
      due = Math.min(due, hold == null ? due : hold.retryAt());
    }
    wakeBy(due, now);
    return null;
  }

  /** Leaves the next step to the caller's loop, or thousands of overdue permits would nest. */
  private void reclaim(Permit permit) {
    Runnable ending = permit.claim() ? permit.release() : null;
    if (ending != null) {
      read(
          () -> {
            ending.run();
            return null;
          });
    }
  }

  private boolean mayStart(Lane lane) {
    return running < settings.maxRunning() && lane.running < settings.maxRunningInLane();
  }

  private @Nullable Hold holdOn(Lane lane, Waiter head, long now) {
    for (Meter meter : lane.key.meters()) {
      if (meter.reservedInScan == scans && meter.reservedBy != null) {
        return meter.reservedBy;
      }
    }
    Hold hold = lane.standingRefusal(head.demand, now);
    if (hold == null) {
      hold = Question.ownHold(head.demand.needs(), now, events);
      if (hold != null) {
        lane.refuse(head.demand, hold);
      }
    }
    return hold;
  }

  /**
   * Returns whether an earlier lane waits for the store's answer about one of this lane's meters.
   */
  private boolean isBeingAsked(Lane lane) {
    for (Meter meter : lane.key.meters()) {
      if (meter.reservedInScan == scans) {
        return true;
      }
    }
    return false;
  }

  private void reserve(Lane lane, @Nullable Hold hold, long now) {
    for (Meter meter : lane.key.meters()) {
      if (meter.reservedInScan != scans
          && (hold == null ? lane.asking : lane.reserves(meter, hold, now))) {
        meter.reservedInScan = scans;
        meter.reservedBy = hold;
      }
    }
  }

  /** Claims the head's place, so that it is still there when the store has answered. */
  private Runnable admit(Lane lane, Waiter head, long now) {
    // A limit may have been announced since the head joined.
    LLMReadableCheckedException tooLarge = Reports.neverFits(head.demand);
    if (tooLarge != null) {
      return refuse(lane, head, tooLarge);
    }
    count(head.demand.place(), head.startsJob() ? lane : null, 1);
    if (head.demand.needs().isEmpty()) {
      return grant(lane, head, List.of());
    }
    Question question = new Question(head.demand.needs(), lane.priority(), now, events);
    if (question.isGranted()) {
      return grant(lane, head, issue(question, head.startsJob()));
    }
    lane.asking = true;
    return usingStore(
        () -> {
          question.ask(store);
          read(() -> answered(lane, head, question)).run();
        });
  }

  private Runnable answered(Lane lane, Waiter head, Question question) {
    long now = now();
    IOException failure = question.failure();
    storeDownSince = failure == null ? Scheduler.NEVER : Math.min(storeDownSince, now);
    lane.asking = false;
    boolean stillWaiting = lane.equals(head.lane);
    if (question.isGranted() && stillWaiting) {
      return grant(lane, head, issue(question, head.startsJob()));
    }
    count(head.demand.place(), head.startsJob() ? lane : null, -1);
    if (question.isGranted()) {
      List<Permit> unwanted = issue(question, false);
      return () -> unwanted.forEach(Permit::end);
    }
    if (stillWaiting) {
      Hold hold = question.hold(store.isShared(), now);
      // One that cannot outwait the outage is told its cause, not that the service is busy.
      if (failure != null && Math.min(endOfOutageWait(failure), head.deadline) <= hold.retryAt()) {
        return refuse(lane, head, new LimitStoreException(hold.meter().service.name(), failure));
      }
      lane.refuse(head.demand, hold);
      if (hold.reason() == Reason.YIELD) {
        lanes.passOver(lane);
      }
    }
    return () -> {};
  }

  private long endOfOutageWait(IOException failure) {
    boolean lasting = failure instanceof UnusableStoreException unusable && unusable.isLasting();
    return storeDownSince + (lasting ? 0 : OUTAGE_WAIT_MICROS);
  }

  private Runnable grant(Lane lane, Waiter waiter, List<Permit> permits) {
    lanes.serve(lane, waiter, lane.key.place() && placesHeld == places);
    Grant grant = new Grant(waiter, lane, permits, now());
    return () -> waiter.admitted(grant);
  }

  private List<Permit> issue(Question question, boolean prepaid) {
    List<Permit> permits = question.permits(this);
    openPermits += permits.size();
    permits.forEach(permit -> unclaimed.add(permit, prepaid));
    return permits;
  }

  private Runnable refuse(Lane lane, Waiter waiter, LLMReadableCheckedException failure) {
    lanes.drop(lane, waiter);
    return () -> waiter.refused(failure);
  }

  private void count(boolean place, @Nullable Lane startedIn, int change) {
    if (place) {
      placesHeld += change;
    }
    if (startedIn != null) {
      running += change;
      startedIn.running += change;
      lanes.forgetIfIdle(startedIn);
    }
  }

  private boolean isContended(List<Need> needs) {
    for (Lane lane : lanes.inOrder()) {
      for (Need need : needs) {
        if (lane.wasRefusedBy(need.meter())) {
          return true;
        }
      }
    }
    return false;
  }

  /** A shared store may be slow or down, and must then delay only those who need it. */
  private Runnable usingStore(Runnable step) {
    return store.isShared() ? () -> scheduler.execute(() -> run(step)) : step;
  }

  private Wait describe(Lane lane, Waiter waiter, long now) {
    return Reports.describe(lane, waiter, mayStart(lane), places, now);
  }

  private void wakeBy(long due, long now) {
    if (due < wakeAt) {
      if (wake != null) {
        wake.cancel();
      }
      wakeAt = due;
      wake = scheduler.schedule(due - now, () -> update(() -> wakeAt = Scheduler.NEVER));
    }
  }
}
