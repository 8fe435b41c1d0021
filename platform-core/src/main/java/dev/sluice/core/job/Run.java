package dev.sluice.core.job;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Grant;
import dev.sluice.core.admission.Holdings;
import dev.sluice.core.plugin.LoadedTool;
import dev.sluice.core.pool.Sender;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.RetrySignal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * An admitted job on its virtual thread. However it ends, it first gives back all that it holds and
 * then answers. The monitor guards its state, so that an interrupt never outlives the tool's code.
 */
final class Run {
  /** How long a stopped tool has to return, before its job is ended without it. */
  static final long GRACE_MICROS = 1_000_000;

  final Job job;
  final Holdings holdings;
  final Sender sender;
  final RunningClock clock;
  final int depth;

  private final Dispatcher dispatcher;
  private final long waitLeft;
  private final List<Answer> nested = new ArrayList<>(0);
  private @Nullable Thread thread;
  private @Nullable LLMReadableCheckedException stopped;
  private boolean ended;
  private boolean idempotent;

  Run(Job job, Grant grant, CallOptions options) {
    Run parent = job.parent;
    this.job = job;
    this.waitLeft = grant.waitLeft();
    this.dispatcher = job.dispatcher;
    this.depth = parent == null ? 0 : parent.depth + 1;
    this.clock =
        new RunningClock(
            dispatcher.scheduler,
            job.timeoutMicros,
            parent == null ? null : parent.clock,
            this::timeOut);
    this.holdings = new Holdings(dispatcher.gate, grant, options, clock::waiting);
    this.sender = new Sender(dispatcher.pool, holdings, job.tool, job::countRequest);
  }

  void start() {
    dispatcher.runs.add(this);
    dispatcher.scheduler.execute(this::execute);
  }

  /** Interrupts the tool and aborts its sockets. The first reason is the one that callers hear. */
  void stop(LLMReadableCheckedException reason) {
    if (interrupt(reason)) {
      cutOff();
    }
  }

  /** Ends a stopped job whose tool has not returned. */
  void abandon() {
    dispatcher.scheduler.execute(() -> end(null, null));
  }

  /** Returns what the job, or a call that it made, waits for. */
  Optional<Wait> waiting() {
    return holdings
        .waiting()
        .or(() -> nested().stream().flatMap(call -> call.waiting().stream()).findFirst());
  }

  /** Ties a nested call to this job, and returns false if the job is over. */
  synchronized boolean adopt(Answer call) {
    return stopped == null && !ended && nested.add(call);
  }

  synchronized void disown(Answer call) {
    nested.remove(call);
  }

  /** Interrupts on the timer's own thread, since busy tools may leave no carrier for another. */
  private void timeOut() {
    if (interrupt(Failures.timeout(job.tool, job.timeoutMicros))) {
      dispatcher.scheduler.execute(this::cutOff);
    }
  }

  /** Returns false if the job had already been stopped, or had ended. */
  private synchronized boolean interrupt(LLMReadableCheckedException reason) {
    if (stopped != null || ended) {
      return false;
    }
    stopped = reason;
    if (thread != null) {
      thread.interrupt();
    }
    return true;
  }

  private void cutOff() {
    dispatcher.scheduler.schedule(GRACE_MICROS, this::abandon);
    sender.abort();
    cancelNested();
  }

  private void execute() {
    JsonNode result = null;
    LLMReadableCheckedException failure = null;
    if (enter()) {
      try {
        job.reportStart();
        clock.start();
        LoadedTool tool = dispatcher.retain(job.tool);
        result = tool.plugin().callAndRelease(() -> invoke(tool));
      } catch (Throwable thrown) {
        failure = Failures.of(thrown, job.tool, dispatcher.pool);
      } finally {
        exit();
      }
    }
    end(result, failure);
  }

  private JsonNode invoke(LoadedTool tool) throws Exception {
    sender.attach();
    idempotent = tool.info().idempotent();
    try {
      JsonNode result =
          tool.toJson(tool.tool().execute(job.input.bindTo(tool), new Resources(this, tool)));
      if (job.key != null && !isStopped()) {
        dispatcher.cache.keep(job.key, tool, result);
      }
      return result;
    } finally {
      sender.detach();
    }
  }

  private void end(@Nullable JsonNode result, @Nullable LLMReadableCheckedException failure) {
    LLMReadableCheckedException stoppedBy;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      stoppedBy = stopped;
    }
    LLMReadableCheckedException reason = stoppedBy != null ? stoppedBy : failure;
    clock.stop();
    cancelNested();
    try {
      if (stoppedBy != null) {
        sender.abort(); // The tool may have returned before it was cut off.
      }
      sender.finish();
    } finally {
      dispatcher.runs.remove(this);
      if (reason == null && result != null) {
        job.succeed(result);
      } else {
        failOrRetry(reason != null ? reason : Failures.cancelled());
      }
    }
  }

  private void failOrRetry(LLMReadableCheckedException reason) {
    LLMReadableCheckedException failure =
        reason instanceof RetrySignal signal ? signal.getFailure() : reason;
    try {
      boolean wanted =
          reason instanceof RetrySignal || (reason.isRetryable() && job.wantsRetries());
      if (wanted && idempotent && !isStopped() && job.retry(failure, waitLeft)) {
        return;
      }
    } catch (RuntimeException | Error e) {
      failure = Failures.unreadable(failure, job.tool);
    }
    job.fail(failure);
  }

  private void cancelNested() {
    nested().forEach(call -> call.cancel(true));
  }

  private synchronized List<Answer> nested() {
    return List.copyOf(nested);
  }

  private synchronized boolean isStopped() {
    return stopped != null;
  }

  private synchronized boolean enter() {
    thread = stopped == null ? Thread.currentThread() : null;
    return stopped == null;
  }

  private synchronized void exit() {
    thread = null;
    Thread.interrupted();
  }
}
