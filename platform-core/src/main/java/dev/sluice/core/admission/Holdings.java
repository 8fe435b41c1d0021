package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Waiter.Stage;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What one running job, or one request outside any job, holds at the gate: its place and the
 * permits that wait for their request. It is the one owner that gives them back.
 *
 * <p>A job may use it from several threads. They wait at the gate one at a time, so that the job
 * never queues for a place that it holds itself. The monitor guards the fields, and nothing blocks
 * while it is held.
 */
public final class Holdings {
  /** Hears when the job starts and stops waiting. */
  public interface WaitListener {
    void waiting(boolean waiting);
  }

  private final Gate gate;
  private final Demand declared;
  private final @Nullable Lane startedIn;
  private final WaitListener listener;
  private final ReentrantLock turnstile = new ReentrantLock();
  private final List<Permit> permits;
  private volatile CallOptions options;
  private volatile @Nullable Parked parked;
  private boolean holdsPlace;
  private int nestedCalls;
  private boolean closed;

  /** Takes over what a job was admitted with. */
  public Holdings(Gate gate, Grant grant, CallOptions options, WaitListener listener) {
    this(gate, grant.demand, grant.startedIn, options, listener);
    permits.addAll(grant.permits);
  }

  /** Starts with nothing, for a request outside any job. */
  public Holdings(Gate gate) {
    this(gate, Demand.NOTHING, null, CallOptions.DEFAULT, waiting -> {});
  }

  private Holdings(
      Gate gate,
      Demand declared,
      @Nullable Lane startedIn,
      CallOptions options,
      WaitListener listener) {
    this.gate = gate;
    this.declared = declared;
    this.startedIn = startedIn;
    this.options = options;
    this.listener = listener;
    this.holdsPlace = declared.place();
    this.permits = new ArrayList<>(declared.needs().size());
  }

  /**
   * Waits until the job holds a permit for each need, and leaves them unclaimed for {@link #take}.
   *
   * @param holding whether the job has something open, and so keeps its place through a bounded
   *     wait
   */
  public void awaitTurn(List<Need> needs, boolean holding) throws LLMReadableCheckedException {
    if (!holdsAll(needs) && !keep(gather(needs, holding), false)) {
      throw ended();
    }
  }

  /** Waits like {@link #awaitTurn}, and hands the permits over to a request. */
  public Pass take(List<Need> needs, boolean holding) throws LLMReadableCheckedException {
    while (true) {
      List<Permit> granted = gather(needs, holding);
      if (Permit.claimAll(granted)) {
        refundExcess(granted, needs);
        return new Pass(gate, granted, declared.needs());
      }
    }
  }

  /** Gives back the place and the permits for the length of a nested call. */
  public void beginNestedCall(boolean holding) {
    synchronized (this) {
      nestedCalls++;
    }
    giveBack(!holding);
  }

  /** Waits for the place again, once the last nested call has ended. */
  public void endNestedCall() throws LLMReadableCheckedException {
    synchronized (this) {
      nestedCalls--;
    }
    lockTurnstile();
    try {
      if (lacksPlace()) {
        park(new Demand(true, List.of()), Stage.RESUMING);
      }
    } finally {
      turnstile.unlock();
    }
  }

  public CallOptions options() {
    return options;
  }

  /** Makes the job wait under more urgent options from now on. */
  public void promote(CallOptions urgent) {
    options = urgent;
    Parked waiter = parked;
    if (waiter != null) {
      gate.promote(waiter, urgent);
    }
  }

  public Optional<Wait> waiting() {
    return Optional.ofNullable(parked).flatMap(gate::describe);
  }

  /** Gives everything back and ends the job's count. A second call does nothing. */
  public void close() {
    boolean place;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      place = holdsPlace;
      holdsPlace = false;
    }
    abandonWait();
    giveBack(false);
    if (startedIn != null) {
      gate.release(place, startedIn);
    }
  }

  /** Fails the wait of whichever thread is parked, since only the job's own can be interrupted. */
  public void abandonWait() {
    Parked waiter = parked;
    if (waiter != null) {
      waiter.abandon();
    }
  }

  /**
   * Returns unclaimed permits for all the needs: the job's own, fresh ones, or those it waited for.
   */
  private List<Permit> gather(List<Need> needs, boolean holding)
      throws LLMReadableCheckedException {
    List<Permit> gathered = new ArrayList<>(needs.size());
    List<Need> missing = new ArrayList<>(0);
    for (Need need : needs) {
      Permit own = removeFitting(need);
      if (own == null) {
        missing.add(need);
      } else {
        gathered.add(own);
      }
    }
    if (missing.isEmpty()) {
      return gathered;
    }
    List<Permit> rest = holdsAnyOf(missing) ? null : tryAcquire(missing);
    if (rest != null) {
      gathered.addAll(rest);
      return gathered;
    }
    keep(gathered, false);
    return queueFor(needs, holding);
  }

  /** A job may have declared more than its request turns out to need. */
  private static void refundExcess(List<Permit> granted, List<Need> needs) {
    for (Permit permit : granted) {
      for (Need need : needs) {
        if (need.meter().equals(permit.meter) && need.units() < permit.units) {
          permit.settle(need.units());
        }
      }
    }
  }

  private @Nullable List<Permit> tryAcquire(List<Need> needs) {
    boolean fits = Reports.neverFits(needs) == null;
    return fits ? gate.tryAcquire(needs, options, false) : null;
  }

  private List<Permit> queueFor(List<Need> needs, boolean holding)
      throws LLMReadableCheckedException {
    lockTurnstile();
    try {
      boolean place = !holding && declared.place() && !isNesting();
      return park(new Demand(place, needs), holding ? Stage.HOLDING : Stage.RESUMING);
    } finally {
      turnstile.unlock();
    }
  }

  /** Queues first and gives back second, so that what is given back does not go past this job. */
  private List<Permit> park(Demand demand, Stage stage) throws LLMReadableCheckedException {
    Parked waiter = new Parked(demand, stage);
    boolean hadPlace = stage != Stage.HOLDING && dropPlace();
    parked = waiter;
    listener.waiting(true);
    try {
      gate.enqueue(waiter, options);
      giveBack(false);
      if (hadPlace) {
        gate.release(true, null);
      }
      if (isClosed()) {
        waiter.abandon();
      }
      return waiter.await();
    } finally {
      parked = null;
      listener.waiting(false);
    }
  }

  private synchronized @Nullable Permit removeFitting(Need need) {
    Permit permit = fitting(need);
    if (permit != null) {
      permits.remove(permit);
      if (permit.meter.jobsSendLate
          && gate.now() - permit.grantedAt < UnclaimedPermits.PROMPT_MICROS) {
        permit.meter.jobsSendLate = false;
      }
    }
    return permit;
  }

  private synchronized boolean holdsAll(List<Need> needs) {
    for (Need need : needs) {
      if (fitting(need) == null) {
        return false;
      }
    }
    return true;
  }

  private synchronized @Nullable Permit fitting(Need need) {
    for (Permit permit : permits) {
      if (permit.isUnclaimedFor(need) && permit.units >= need.units() && permit.isFresh()) {
        return permit;
      }
    }
    return null;
  }

  private synchronized boolean holdsAnyOf(List<Need> needs) {
    for (Permit permit : permits) {
      for (Need need : needs) {
        if (permit.isUnclaimedFor(need)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Adds to the holdings, or gives straight back if the job has ended. */
  private boolean keep(List<Permit> granted, boolean place) {
    synchronized (this) {
      if (!closed) {
        permits.addAll(granted);
        holdsPlace |= place;
        return true;
      }
    }
    Permit.endAll(granted);
    if (place) {
      gate.release(true, null);
    }
    return false;
  }

  private void giveBack(boolean place) {
    List<Permit> unused;
    synchronized (this) {
      unused = List.copyOf(permits);
      permits.clear();
    }
    Permit.endAll(unused);
    if (place && dropPlace()) {
      gate.release(true, null);
    }
  }

  private synchronized boolean dropPlace() {
    boolean held = holdsPlace;
    holdsPlace = false;
    return held;
  }

  private synchronized boolean lacksPlace() {
    return declared.place() && !holdsPlace && nestedCalls == 0;
  }

  private synchronized boolean isNesting() {
    return nestedCalls > 0;
  }

  private synchronized boolean isClosed() {
    return closed;
  }

  private void lockTurnstile() throws LLMReadableCheckedException {
    try {
      turnstile.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ended();
    }
  }

  private static LLMReadableCheckedException ended() {
    return new LLMReadableCheckedException(
        ErrorCode.CANCELLED,
        "The job was stopped while it waited for a turn; call again if it is still needed.");
  }

  /** A thread of the job, waiting at the gate. */
  private final class Parked extends Waiter {
    private final CompletableFuture<List<Permit>> outcome = new CompletableFuture<>();

    Parked(Demand demand, Stage stage) {
      super(demand, stage);
    }

    @Override
    protected String group() {
      return "";
    }

    @Override
    protected void admitted(Grant grant) {
      if (!keep(List.of(), grant.demand.place()) || !outcome.complete(grant.permits)) {
        Permit.endAll(grant.permits);
        outcome.completeExceptionally(ended());
      }
    }

    @Override
    protected void refused(LLMReadableCheckedException failure) {
      outcome.completeExceptionally(failure);
    }

    void abandon() {
      gate.withdraw(this);
      if (!outcome.completeExceptionally(ended()) && !outcome.isCompletedExceptionally()) {
        outcome.join().forEach(Permit::reclaim);
      }
    }

    List<Permit> await() throws LLMReadableCheckedException {
      try {
        return outcome.get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof LLMReadableCheckedException failure ? failure : ended();
      } catch (InterruptedException e) {
        abandon();
        Thread.currentThread().interrupt();
        throw ended();
      }
    }
  }
}
