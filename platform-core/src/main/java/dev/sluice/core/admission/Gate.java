package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Load;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Referee.Admission;
import dev.sluice.core.admission.Referee.Decision;
import dev.sluice.core.admission.Referee.Refusal;
import dev.sluice.core.limit.file.UnusableStoreException;
import dev.sluice.core.time.Scheduler;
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
 * Admits a waiter once its whole demand fits: the {@link Referee} says whose turn it is, and the
 * store whether the limits allow it.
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

  final Referee referee;
  final Arrears arrears;
  volatile LimitStore store;

  private final Scheduler scheduler;
  private final Alarm alarm;
  private final ReentrantLock lock = new ReentrantLock();
  private final UnclaimedPermits unclaimed = new UnclaimedPermits();

  /** Whether the last decision left lanes awake, for whoever made it to come back to. */
  private volatile boolean unsettled;

  private int openPermits;
  private long storeDownSince = Scheduler.NEVER;

  public Gate(int places, AdmissionSettings settings, LimitStore store, Scheduler scheduler) {
    this.referee = new Referee(places, settings);
    this.store = store;
    this.scheduler = scheduler;
    this.arrears = new Arrears(this, scheduler);
    this.alarm = new Alarm(scheduler, this::ring);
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
    run(decide(() -> join(waiter, options)));
  }

  /** Takes a waiter out of the queue, and returns false if its outcome is already decided. */
  public boolean withdraw(Waiter waiter) {
    boolean withdrawn = locked(() -> referee.leave(waiter));
    advance();
    return withdrawn;
  }

  /** Queues a waiter anew under more urgent options, if it is still waiting. */
  public void promote(Waiter waiter, CallOptions options) {
    run(decide(() -> referee.leave(waiter) ? join(waiter, options) : nextStep()));
  }

  /** Returns what the waiter waits for, unless it waits no longer. */
  public Optional<Wait> describe(Waiter waiter) {
    return locked(
        () -> Optional.ofNullable(waiter.lane).map(lane -> referee.describe(lane, waiter, now())));
  }

  public Load load(int connectionsLeased, int connectionsIdle) {
    return locked(
        () ->
            new Load(
                referee.capacity.places,
                referee.capacity.placesHeld(),
                referee.capacity.running(),
                referee.lanes.waiters(),
                openPermits,
                connectionsLeased,
                connectionsIdle));
  }

  /**
   * Refuses every job that has not started, now and from now on. Running jobs still get their
   * turns.
   */
  public void drain() {
    update(referee::drain);
  }

  /** Tells the store all that it has not heard yet. */
  public void flush() {
    arrears.pay();
  }

  /** Refuses every waiter, now and from now on. */
  public void close() {
    update(referee::close);
  }

  /**
   * Asks the store on this thread, and returns null where the needs must queue.
   *
   * @param hadTurn whether the request has had its turn already, and so goes before those who wait
   */
  @Nullable List<Permit> tryAcquire(List<Need> needs, CallOptions options, boolean hadTurn) {
    Priority batch = hadTurn ? Priority.BATCH_OVERDUE : Priority.BATCH;
    Priority priority = options.batch() ? batch : Priority.INTERACTIVE;
    long now = now();
    Question question =
        locked(() -> mustQueue(needs, hadTurn, now) ? null : new Question(needs, priority, now));
    if (question == null) {
      return null;
    }
    question.ask(store);
    if (!question.isGranted()) {
      return null;
    }
    List<Permit> permits = locked(() -> issue(question, false));
    advance();
    return permits;
  }

  /** Takes back a place, and ends a job if its lane is given. */
  void release(boolean place, @Nullable Lane startedIn) {
    update(() -> giveBack(place, startedIn));
  }

  /** Counts permits as ended, which the store has been told of already. */
  void ended(List<Permit> permits) {
    long now = now();
    update(
        () -> {
          openPermits -= permits.size();
          for (Permit permit : permits) {
            permit.leaveMeter(now);
            referee.lanes.wakeAt(permit.meter);
          }
        });
  }

  /** Changes a meter under the lock, and then takes every step that this allows. */
  void change(Meter meter, Runnable change) {
    update(
        () -> {
          change.run();
          referee.lanes.wakeAt(meter);
        });
  }

  int waitingFor(Service service) {
    return locked(
        () ->
            referee.lanes.waiting().stream()
                .filter(lane -> lane.needs(service))
                .mapToInt(lane -> lane.queue.size())
                .sum());
  }

  long now() {
    return scheduler.now();
  }

  /** Does something under the lock that can let no waiter go. */
  <T extends @Nullable Object> T locked(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  private void update(Runnable change) {
    run(
        decide(
            () -> {
              change.run();
              return nextStep();
            }));
  }

  private void advance() {
    run(decide(this::nextStep));
  }

  /** Picks a step under the lock, and sees to it that what is left to do is not forgotten. */
  private <T extends @Nullable Runnable> T decide(Supplier<T> pick) {
    return locked(
        () -> {
          T step = pick.get();
          unsettled = referee.agenda.isAnyAwake();
          alarm.ringBy(Math.min(referee.agenda.nextAlarm(), unclaimed.nextDue()));
          return step;
        });
  }

  private void run(@Nullable Runnable first) {
    for (Runnable step = first; step != null; step = unsettled ? decide(this::nextStep) : null) {
      step.run();
    }
  }

  private void ring() {
    List<Permit> overdue =
        locked(
            () -> {
              long now = now();
              alarm.rang();
              referee.agenda.wakeDue(now);
              return unclaimed.removeOverdue(now);
            });
    if (!overdue.isEmpty()) {
      usingStore(() -> overdue.forEach(Permit::reclaim)).run();
    }
    advance();
  }

  private @Nullable Runnable join(Waiter waiter, CallOptions options) {
    long now = now();
    return stepFor(referee.join(waiter, options, now), now);
  }

  private @Nullable Runnable nextStep() {
    if (!referee.agenda.isAnyAwake()) {
      return null;
    }
    long now = now();
    return stepFor(referee.next(now), now);
  }

  private @Nullable Runnable stepFor(@Nullable Decision decision, long now) {
    return switch (decision) {
      case null -> null;
      case Refusal refusal -> () -> refusal.waiter().refused(refusal.failure());
      case Admission admission -> admit(admission.lane(), admission.head(), now);
    };
  }

  /** Claims the head's place, so that it is still there when the store has answered. */
  private Runnable admit(Lane lane, Waiter head, long now) {
    if (head.demand.place()) {
      referee.capacity.takePlace();
    }
    if (head.startsJob()) {
      referee.capacity.startJob(lane);
    }
    Question question = new Question(head.demand.needs(), lane.priority(), now);
    if (question.isGranted()) {
      return grant(lane, head, question, now);
    }
    lane.asking = true;
    return usingStore(
        () -> {
          question.ask(store);
          decide(() -> answered(lane, head, question)).run();
        });
  }

  private Runnable answered(Lane lane, Waiter head, Question question) {
    long now = now();
    IOException failure = question.failure();
    storeDownSince = failure == null ? Scheduler.NEVER : Math.min(storeDownSince, now);
    lane.asking = false;
    boolean stillWaiting = lane.equals(head.lane);
    if (question.isGranted() && stillWaiting) {
      return grant(lane, head, question, now);
    }
    giveBack(head.demand.place(), head.startsJob() ? lane : null);
    if (!lane.queue.isEmpty()) {
      referee.agenda.wake(lane);
    }
    if (question.isGranted()) {
      List<Permit> unwanted = issue(question, false);
      return () -> Permit.endAll(unwanted);
    }
    if (stillWaiting) {
      Hold hold = question.hold(store.isShared(), now);
      // One that cannot outwait the outage is told its cause, not that the service is busy.
      if (failure != null && Math.min(endOfOutageWait(failure), head.deadline) <= hold.retryAt()) {
        referee.leave(head);
        return () -> head.refused(new LimitStoreException(hold.meter().service.name(), failure));
      }
      lane.refuse(head.demand, hold);
      if (hold.reason() == Reason.YIELD) {
        referee.lanes.passOver(lane);
      }
    }
    return () -> {};
  }

  private long endOfOutageWait(IOException failure) {
    boolean lasting = failure instanceof UnusableStoreException unusable && unusable.isLasting();
    return storeDownSince + (lasting ? 0 : OUTAGE_WAIT_MICROS);
  }

  private Runnable grant(Lane lane, Waiter head, Question question, long now) {
    Grant grant = new Grant(head, lane, issue(question, head.startsJob()), now);
    referee.served(lane, head);
    return () -> head.admitted(grant);
  }

  private List<Permit> issue(Question question, boolean prepaid) {
    List<Permit> permits = question.permits(this);
    openPermits += permits.size();
    permits.forEach(permit -> unclaimed.add(permit, prepaid));
    return permits;
  }

  private void giveBack(boolean place, @Nullable Lane startedIn) {
    if (place) {
      referee.capacity.freePlace();
    }
    if (startedIn != null) {
      referee.capacity.endJob(startedIn);
      referee.lanes.forgetIfIdle(startedIn);
    }
  }

  private boolean mustQueue(List<Need> needs, boolean hadTurn, long now) {
    for (Need need : needs) {
      if (!hadTurn && need.meter().contenders.refused > 0) {
        return true;
      }
    }
    return referee.isClosed() || Hold.on(needs, now) != null;
  }

  /** A shared store may be slow or down, and must then delay only those who need it. */
  private Runnable usingStore(Runnable step) {
    return store.isShared() ? () -> scheduler.execute(() -> run(step)) : step;
  }
}
