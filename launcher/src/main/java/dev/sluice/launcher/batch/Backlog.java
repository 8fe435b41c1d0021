package dev.sluice.launcher.batch;

import dev.sluice.launcher.batch.input.Input;
import dev.sluice.launcher.batch.input.Row;
import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.spi.error.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The rows that are next to be sent. A thread of its own reads them, so that a quiet pipe holds up
 * nothing else, and ends those that need no call. It stays a bounded way ahead of the rows that
 * have ended, counted in rows and in memory.
 */
final class Backlog implements AutoCloseable {
  private static final int MOST_ROWS = 4096;

  /** A large row counts as one more for each of these. */
  private static final int CHARACTERS_IN_ROW = 2048;

  private static final int CHARACTERS_FOR_COLUMN = 64;

  private final Batch batch;
  private final Policy policy;
  private final Progress progress;
  private final Deque<Task> tasks = new ConcurrentLinkedDeque<>();
  private final Semaphore room = new Semaphore(MOST_ROWS);
  private final Thread reader =
      Thread.ofPlatform().name("sluice-input").daemon().unstarted(this::run);
  private volatile boolean allRead;
  private volatile @Nullable Throwable failure;

  Backlog(Batch batch, Policy policy, Progress progress) {
    this.batch = batch;
    this.policy = policy;
    this.progress = progress;
  }

  void start() {
    reader.start();
  }

  @Nullable Task next() {
    return tasks.poll();
  }

  void putBack(Task task) {
    tasks.addFirst(task);
  }

  /** Takes out some rows at even distances, the furthest one among them. */
  List<Task> sample(int count) {
    List<Task> all = List.copyOf(tasks);
    List<Task> sample = new ArrayList<>();
    for (int i = all.size() - 1; i >= 0; i -= Math.ceilDiv(all.size(), count)) {
      sample.addFirst(all.get(i));
    }
    tasks.removeAll(sample);
    return sample;
  }

  /** Makes room for more, once a row's call is over. */
  void release(Task task) {
    room.release(weight(task.row()));
  }

  /** Returns whether it holds as many rows as can be expected. A pipe may never give more. */
  boolean isStocked() {
    return allRead || room.hasQueuedThreads() || batch.total().isEmpty();
  }

  boolean isExhausted() {
    return allRead && tasks.isEmpty();
  }

  /** Throws whatever kept the input from being read to its end. */
  void requireAllRead() throws IOException {
    switch (failure) {
      case null -> {}
      case IOException io -> throw io;
      case RuntimeException unchecked -> throw unchecked;
      case Throwable other -> throw new IllegalStateException(other);
    }
  }

  @Override
  public void close() {
    reader.interrupt();
  }

  private void run() {
    try {
      long number = 0;
      for (Row row = read(); row != null; row = read()) {
        admit(number++, row);
      }
      batch.input().requireUnchanged();
    } catch (Throwable thrown) {
      failure = thrown;
    } finally {
      allRead = true;
    }
  }

  private @Nullable Row read() {
    try {
      return batch.rows().next();
    } catch (IOException e) {
      throw Input.unreadable(e);
    }
  }

  private void admit(long number, Row row) throws IOException, InterruptedException {
    Progress.Standing standing = progress.standing(number);
    if (standing.inFlight() && !policy.resendUnsure()) {
      progress.end(number, Outcome.unsure(row.value()));
    } else if (standing.inFlight()
        || !standing.hasEnded()
        || (policy.redoes(standing.kind()) && progress.isBeforeRetries(standing))) {
      try {
        JsonNode input = batch.inputFor(row);
        room.acquire(weight(row));
        tasks.add(new Task(number, row, input, standing.kind()));
      } catch (InvalidInputException refusal) {
        progress.end(number, Outcome.failure(row.value(), refusal));
      }
    }
  }

  private static int weight(Row row) {
    int characters = row.length() + row.value().size() * CHARACTERS_FOR_COLUMN;
    return Math.min(MOST_ROWS, 1 + characters / CHARACTERS_IN_ROW);
  }
}
