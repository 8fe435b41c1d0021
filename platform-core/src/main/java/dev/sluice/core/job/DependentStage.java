package dev.sluice.core.job;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A future that depends on an {@link Answer}, and like it keeps off the JDK's shared threads. */
final class DependentStage<T> extends CompletableFuture<T> {
  private final Executor threads;

  DependentStage(Executor threads) {
    this.threads = threads;
  }

  /** Runs an action on the future's own executor, unless the future completes in time. */
  static <T> CompletableFuture<T> unlessDone(
      CompletableFuture<T> future, long timeout, TimeUnit unit, Runnable action) {
    CompletableFuture<Boolean> late = new CompletableFuture<>();
    late.completeOnTimeout(true, timeout, unit)
        .thenAccept(
            timedOut -> {
              if (timedOut) {
                future.defaultExecutor().execute(action);
              }
            });
    future.whenComplete((result, failure) -> late.complete(false));
    return future;
  }

  @Override
  public Executor defaultExecutor() {
    return threads;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return new DependentStage<>(threads);
  }

  @Override
  public CompletionStage<T> minimalCompletionStage() {
    return copy();
  }

  @Override
  public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
    return unlessDone(this, timeout, unit, () -> completeExceptionally(new TimeoutException()));
  }

  @Override
  public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
    return unlessDone(this, timeout, unit, () -> complete(value));
  }
}
