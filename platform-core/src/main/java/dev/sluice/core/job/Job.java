package dev.sluice.core.job;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Demand;
import dev.sluice.core.admission.Grant;
import dev.sluice.core.admission.Waiter;
import dev.sluice.spi.error.BusyException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One piece of work, from the queue to its callers' answers. While it waits it is only this object
 * and its input; the thread and the plugin's code come with its {@link Run}. The monitor guards the
 * private fields.
 */
final class Job extends Waiter {
  private static final int MOST_RETRIES = 3;

  final Dispatcher dispatcher;
  final String tool;
  final long timeoutMicros;

  /** The job that waits for this one, if this is a nested call. */
  final @Nullable Run parent;

  /** What the result is kept under, if the tool's results keep. */
  final ResultCache.@Nullable Key key;

  volatile Input input;

  private CallOptions urgency;
  private Set<Answer> callers;
  private @Nullable Run run;
  private boolean over;
  private int retries;
  private int requestsSent;

  /** What a job is made from. */
  record Plan(
      Input.Bound input, Demand demand, long timeoutMicros, ResultCache.@Nullable Key key) {}

  Job(Dispatcher dispatcher, Plan plan, Answer caller, @Nullable Run parent) {
    super(plan.demand(), stageUnder(parent));
    this.dispatcher = dispatcher;
    this.tool = plan.input().tool().info().name();
    this.timeoutMicros = plan.timeoutMicros();
    this.key = plan.key();
    this.parent = parent;
    this.input = plan.input();
    this.urgency = caller.options;
    this.callers = Set.of(caller);
  }

  /** Joins the queue. */
  void enqueue() {
    enteredQueue();
    enterGate(urgency());
    if (isQueued()) {
      input = input.packed(key);
    }
  }

  /**
   * Queues the job again after a back-off, and returns false if the budget or the caller's patience
   * is spent.
   *
   * @param waitLeft how much longer the caller would have waited for the attempt that failed
   */
  boolean retry(LLMReadableCheckedException failure, long waitLeft) {
    int soFar = topLevel().spendRetry();
    long delay = BackOffs.delayMicros(failure, Math.min(soFar, MOST_RETRIES));
    if (soFar >= MOST_RETRIES || delay > waitLeft) {
      return false;
    }
    input = input.packed(key);
    synchronized (this) {
      run = null;
    }
    enteredQueue();
    if (!dispatcher.backOffs.add(this, failure, delay, () -> requeue(waitLeft - delay))) {
      leftQueue();
      return false;
    }
    if (!isQueued()) {
      dispatcher.backOffs.finish(this); // The last caller left before there was a back-off.
    }
    return true;
  }

  /**
   * Adds a caller, at whose urgency the job then goes, and returns false if it is too late for
   * that.
   */
  boolean join(Answer caller) {
    Run started;
    synchronized (this) {
      if (over) {
        return false;
      }
      // Most jobs have one caller, and a set that can grow would double their size.
      callers = callers.size() == 1 ? new LinkedHashSet<>(callers) : callers;
      callers.add(caller);
      if (caller.options.batch() || !urgency.batch()) {
        return true;
      }
      urgency = caller.options;
      started = run;
    }
    if (started == null) {
      dispatcher.gate.promote(this, caller.options);
    } else {
      started.holdings.promote(caller.options);
    }
    return true;
  }

  /** Removes a caller who has given up, and stops the job if it was the last. */
  void leave(Answer caller) {
    Run started;
    synchronized (this) {
      if (over || (callers.size() > 1 && callers.remove(caller))) {
        return;
      }
      over = true;
      callers = Set.of();
      started = run;
    }
    dispatcher.cache.forget(this);
    if (started != null) {
      started.stop(Failures.cancelled());
    } else {
      dispatcher.backOffs.finish(this);
      withdraw();
    }
  }

  synchronized boolean isQueued() {
    return run == null && !over;
  }

  Optional<Wait> waiting() {
    Run started;
    synchronized (this) {
      started = run;
    }
    return started == null
        ? dispatcher.gate.describe(this).or(() -> dispatcher.backOffs.describe(this))
        : started.waiting();
  }

  void reportStart() {
    for (Answer caller : callers()) {
      Runnable listener = caller.options.onStart();
      if (listener != null) {
        listener.run();
      }
    }
  }

  synchronized int requestsSent() {
    return requestsSent;
  }

  void countRequest() {
    synchronized (this) {
      requestsSent++;
    }
    if (parent != null) {
      parent.job.countRequest();
    }
  }

  boolean wantsRetries() {
    return callers().stream().anyMatch(caller -> caller.options.retries());
  }

  void report(CallOptions.Progress progress) {
    for (Answer caller : callers()) {
      Consumer<CallOptions.Progress> listener = caller.options.onProgress();
      if (listener != null) {
        listener.accept(progress);
      }
    }
  }

  /** Answers every caller. This runs their dependent stages, so the thread must hold nothing. */
  void succeed(JsonNode result) {
    List<Answer> all = finish();
    for (Answer caller : all) {
      JsonNode own = key == null ? result : result.deepCopy();
      deliver(all, () -> caller.complete(own));
    }
  }

  /** Like {@link #succeed}. A caller who only joined is not bound by the patience of another. */
  void fail(LLMReadableCheckedException failure) {
    List<Answer> all = finish();
    for (Answer caller : all) {
      boolean morePatient = failure instanceof BusyException && !caller.options.equals(urgency());
      deliver(
          all,
          morePatient
              ? () -> dispatcher.dispatch(tool, input.json(), caller, null)
              : () -> caller.completeExceptionally(failure));
    }
  }

  @Override
  protected String group() {
    return tool;
  }

  @Override
  protected void admitted(Grant grant) {
    leftQueue();
    Run started = new Run(this, grant, urgency());
    boolean unwanted;
    synchronized (this) {
      run = started;
      unwanted = over;
    }
    if (unwanted) {
      started.stop(Failures.cancelled());
    }
    started.start();
  }

  @Override
  protected void refused(LLMReadableCheckedException failure) {
    leftQueue();
    dispatcher.scheduler.execute(() -> fail(Failures.withoutSecrets(failure, dispatcher.pool)));
  }

  private static Stage stageUnder(@Nullable Run parent) {
    if (parent == null) {
      return Stage.NEW;
    }
    return parent.sender.isHolding() ? Stage.NESTED_IN_HOLDING : Stage.NESTED;
  }

  private void requeue(long waitLeft) {
    if (!isQueued()) {
      leftQueue();
      return;
    }
    CallOptions options = urgency();
    enterGate(
        options.maxWait() == null
            ? options
            : options.withMaxWait(Duration.of(waitLeft, ChronoUnit.MICROS)));
  }

  private void enterGate(CallOptions options) {
    dispatcher.gate.enqueue(this, options);
    if (isOver()) {
      withdraw(); // The last caller left before the gate had the job.
    }
  }

  private void withdraw() {
    if (dispatcher.gate.withdraw(this)) {
      leftQueue();
    }
  }

  private Job topLevel() {
    return parent == null ? this : parent.job.topLevel();
  }

  private synchronized int spendRetry() {
    return retries++;
  }

  private synchronized boolean isOver() {
    return over;
  }

  private void enteredQueue() {
    if (parent != null) {
      parent.clock.waiting(true);
    }
  }

  private void leftQueue() {
    if (parent != null) {
      parent.clock.waiting(false);
    }
  }

  /** One caller's dependent stages may block, and must not keep the others from their answers. */
  private void deliver(List<Answer> all, Runnable answer) {
    if (all.size() == 1) {
      answer.run();
    } else {
      dispatcher.scheduler.execute(answer);
    }
  }

  private synchronized CallOptions urgency() {
    return urgency;
  }

  private synchronized List<Answer> callers() {
    return List.copyOf(callers);
  }

  /** Lets no one else join, and returns the callers who are to be answered. */
  private List<Answer> finish() {
    List<Answer> all;
    synchronized (this) {
      all = List.copyOf(callers);
      over = true;
      callers = Set.of();
    }
    dispatcher.cache.forget(this);
    return all;
  }
}
