package dev.sluice.launcher.batch;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * One row's call. Its start and its outcome are recorded on the job's own thread, so what a killed
 * run leaves unrecorded was really in flight. A failure that may not be the row's own stays
 * unrecorded until {@link #recordFailure}. The monitor settles each race with {@link #withdraw}.
 */
final class Flight {
  final Task task;

  /** How many rows the platform had when this one was submitted. */
  final int ahead;

  private final Batch batch;
  private final Progress progress;
  private @Nullable Call call;
  private boolean started;
  private long startedAt;
  private boolean over;
  private long endedAt;
  private @Nullable LLMReadableCheckedException failure;
  private int resultBytes;
  private boolean recorded;
  private @Nullable IOException recordingFailure;

  Flight(Task task, int ahead, Batch batch, Progress progress) {
    this.task = task;
    this.ahead = ahead;
    this.batch = batch;
    this.progress = progress;
  }

  /** Submits the row. The listener is called once, on any thread, unless the call is given up. */
  void submit(CallOptions options, Consumer<Flight> landed) {
    Call submitted =
        batch
            .platform()
            .submit(batch.tool().name(), task.input(), options.withOnStart(this::start));
    call = submitted;
    submitted
        .handle((result, thrown) -> end(result, thrown, submitted.requestsSent()))
        .thenAccept(
            wanted -> {
              // A call that has waited is in the old generation. Even as garbage, it would keep its
              // result alive through each young collection; so would a stage that passed it on.
              submitted.obtrudeValue(NullNode.getInstance());
              if (wanted) {
                landed.accept(this);
              }
            });
  }

  /** Gives the call up if it has never started, and returns whether it did. */
  boolean withdraw() {
    return giveUp(false);
  }

  /** Gives the call up unless it has ended, and returns whether it did. */
  boolean abandon() {
    return giveUp(true);
  }

  Optional<Wait> waiting() {
    return Optional.ofNullable(call).flatMap(Call::waiting);
  }

  synchronized @Nullable LLMReadableCheckedException failure() {
    return failure;
  }

  /** Returns whether the platform had no room to queue it. */
  synchronized boolean wasTurnedAway() {
    return !started && failure != null && failure.getCode() == ErrorCode.BUSY;
  }

  /** Returns whether it got a reply which shows the service to be in order. */
  synchronized boolean wasAnswered() {
    return started
        && (failure == null
            || failure.getCode() == ErrorCode.NOT_FOUND
            || (failure.getCode() == ErrorCode.INVALID_INPUT && failure.getService() != null));
  }

  /** Returns the size of its result as JSON, or zero if it has none. */
  synchronized int resultBytes() {
    return resultBytes;
  }

  /** Returns when its last attempt began, by {@link System#nanoTime}. */
  synchronized long startedAt() {
    return startedAt;
  }

  synchronized long endedAt() {
    return endedAt;
  }

  synchronized void requireRecordable() throws IOException {
    if (recordingFailure != null) {
      throw recordingFailure;
    }
  }

  /** Makes the failure the row's outcome, if it is not already. */
  synchronized void recordFailure() throws IOException {
    if (failure != null && !recorded) {
      progress.end(task.number(), Outcome.failure(task.row().value(), failure));
      recorded = true;
    }
  }

  private boolean giveUp(boolean evenIfStarted) {
    synchronized (this) {
      if (over || (started && !evenIfStarted)) {
        return false;
      }
      over = true;
    }
    Optional.ofNullable(call).ifPresent(unwanted -> unwanted.cancel(true));
    return true;
  }

  private synchronized void start() {
    if (!batch.tool().idempotent()) {
      if (over) {
        throw new CancellationException();
      }
      try {
        progress.sending(task.number());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    started = true;
    startedAt = System.nanoTime();
  }

  private synchronized boolean end(
      @Nullable JsonNode result, @Nullable Throwable thrown, int requestsSent) {
    if (over) {
      return false;
    }
    over = true;
    endedAt = System.nanoTime();
    try {
      if (result != null) {
        succeed(result);
      } else {
        fail(typed(thrown), requestsSent);
      }
    } catch (IOException e) {
      recordingFailure = e;
    } catch (RuntimeException | Error e) {
      // The future would swallow it, and the run would wait for this row for good.
      recordingFailure = new IOException(e);
    }
    return true;
  }

  private void succeed(JsonNode result) throws IOException {
    try {
      Outcome outcome = Outcome.success(task.row().value(), result);
      resultBytes = outcome.json().length;
      progress.end(task.number(), outcome);
    } catch (JacksonException e) {
      failure = new LLMReadableCheckedException("The result cannot be written as JSON.", e);
      recordFailure();
    }
  }

  private void fail(LLMReadableCheckedException cause, int requestsSent) throws IOException {
    failure = cause;
    boolean startIsRecorded = started && !batch.tool().idempotent();
    if (Fault.isOwn(cause) || (startIsRecorded && !Fault.hadNoEffect(cause, requestsSent))) {
      recordFailure();
    } else if (startIsRecorded) {
      progress.unsent(task.number());
    }
  }

  private LLMReadableCheckedException typed(@Nullable Throwable thrown) {
    if (thrown instanceof InvalidInputException refusal && !started) {
      return new InvalidInputException("Line " + task.row().line() + ": " + refusal.getMessage());
    }
    return thrown instanceof LLMReadableCheckedException typed
        ? typed
        : new LLMReadableCheckedException(String.valueOf(thrown), thrown);
  }
}
