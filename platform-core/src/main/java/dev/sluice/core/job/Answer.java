package dev.sluice.core.job;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One caller's future. Several may follow one job, which stops once the last of them has given up.
 */
final class Answer extends Call {
  final CallOptions options;

  private final Dispatcher dispatcher;
  private @Nullable Job job;
  private boolean left;

  /** The requests of the jobs that this no longer follows. */
  private int sentEarlier;

  /** Creates an answer, which must be completed or cancelled. */
  Answer(CallOptions options, Dispatcher dispatcher) {
    this.options = options;
    this.dispatcher = dispatcher;
    dispatcher.unanswered.add();
  }

  /**
   * Notes the job that counts this among its callers, and leaves it again if the caller has just
   * given up.
   */
  void follow(Job followed) {
    synchronized (this) {
      if (!left) {
        dropJob();
        job = followed;
        return;
      }
    }
    followed.leave(this);
  }

  @Override
  public Optional<Wait> waiting() {
    Job followed;
    synchronized (this) {
      followed = job;
    }
    return Optional.ofNullable(followed).flatMap(Job::waiting);
  }

  @Override
  public synchronized int requestsSent() {
    return sentEarlier + (job == null ? 0 : job.requestsSent());
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    leaveJob();
    return super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean complete(JsonNode value) {
    leaveJob();
    return super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    leaveJob();
    return super.completeExceptionally(failure);
  }

  @Override
  public Executor defaultExecutor() {
    return dispatcher.scheduler;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new DependentStage<>(dispatcher.scheduler);
  }

  /** The JDK's minimal stage would go back to the common pool. */
  @Override
  public CompletionStage<JsonNode> minimalCompletionStage() {
    return copy();
  }

  @Override
  public CompletableFuture<JsonNode> orTimeout(long timeout, TimeUnit unit) {
    return DependentStage.unlessDone(
        this, timeout, unit, () -> completeExceptionally(new TimeoutException()));
  }

  @Override
  public CompletableFuture<JsonNode> completeOnTimeout(
      JsonNode value, long timeout, TimeUnit unit) {
    return DependentStage.unlessDone(this, timeout, unit, () -> complete(value));
  }

  private void leaveJob() {
    Job followed;
    synchronized (this) {
      if (left) {
        return;
      }
      followed = job;
      left = true;
    }
    dispatcher.unanswered.remove(this);
    if (followed != null) {
      followed.leave(this);
      dropJob(); // Only now, as a request could still leave until the job was stopped.
    }
  }

  private synchronized void dropJob() {
    sentEarlier = requestsSent();
    job = null;
  }
}
