package dev.sluice.launcher.batch;

import dev.sluice.launcher.batch.output.Output;
import dev.sluice.launcher.batch.progress.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One run of a batch, from what earlier runs left until every row has ended or it has to stop. */
final class Run {
  /** Looking often and in bulk costs less than being woken for each row. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(1);

  private static final Duration LONGEST_PAUSE = Duration.ofMillis(16);
  private static final Duration CHORE_INTERVAL = Duration.ofSeconds(1);

  /** How long running rows may go on after a stop. It is longer where they cannot be sent again. */
  private static final Duration SHORT_GRACE = Duration.ofSeconds(2);

  static final Duration LONG_GRACE = Duration.ofSeconds(20);

  private final Policy policy;
  private final Progress progress;
  private final Output output;
  private final Display display;
  private final Backlog backlog;
  private final Flights flights;
  private final Duration grace;
  private final Stopwatch time = new Stopwatch();

  Run(Batch batch, Policy policy, Progress progress, Output output, Display display) {
    this.policy = policy;
    this.progress = progress;
    this.output = output;
    this.display = display;
    this.backlog = new Backlog(batch, policy, progress);
    this.flights = new Flights(batch, policy, progress, backlog);
    this.grace = batch.tool().idempotent() ? SHORT_GRACE : LONG_GRACE;
  }

  /** Returns why it stopped early, or nothing if every row has ended. */
  Optional<String> execute(BooleanSupplier interrupted) throws IOException, InterruptedException {
    try (backlog) {
      if (policy.retries()) {
        progress.beginRetries();
      }
      output.begin();
      backlog.start();
      Optional<String> stop = sendRows(interrupted);
      letRunningRowsEnd();
      if (policy.retries()) {
        output.begin();
      }
      output.finish();
      if (stop.isEmpty()) {
        backlog.requireAllRead();
        progress.finish();
      }
      progress.sync();
      return stop;
    } finally {
      flights.abandonAll();
      display.clear();
    }
  }

  private Optional<String> sendRows(BooleanSupplier interrupted)
      throws IOException, InterruptedException {
    Stopwatch chores = new Stopwatch();
    Duration pause = SHORTEST_PAUSE;
    while (!flights.isOver()) {
      if (interrupted.getAsBoolean()) {
        return Optional.of("The run was interrupted.");
      }
      if (policy.stopAfter().filter(time::hasRun).isPresent()) {
        return Optional.of("The time that --stop-after allows is up.");
      }
      boolean collected = flights.collect();
      boolean filled = flights.fill();
      output.advance();
      display.update(flights::waiting);
      if (chores.lap(CHORE_INTERVAL)) {
        flights.widen();
        progress.sync();
      }
      pause = collected || filled ? SHORTEST_PAUSE : longer(pause);
      Thread.sleep(pause);
    }
    return flights
        .conclude()
        .map(
            fault ->
                "Stopped, since every row would fail like this: %s If the fault lies with the rows after all, add --keep-going."
                    .formatted(fault.getMessage()));
  }

  private void letRunningRowsEnd() throws IOException, InterruptedException {
    Stopwatch stopping = new Stopwatch();
    boolean told = false;
    for (int left = flights.thinOut();
        left > 0 && !stopping.hasRun(grace);
        left = flights.thinOut()) {
      if (!told && stopping.hasRun(SHORT_GRACE)) {
        told = true;
        display.say(
            "Waiting up to %d s for %s in flight.".formatted(grace.toSeconds(), Count.rows(left)));
      }
      Thread.sleep(LONGEST_PAUSE);
      flights.collect();
    }
    flights.abandonAll();
    flights.collect();
  }

  private static Duration longer(Duration pause) {
    return pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
  }
}
