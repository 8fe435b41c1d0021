package dev.sluice.launcher.batch;

import static java.util.stream.Collectors.joining;

import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Tally;
import dev.sluice.launcher.cli.Moment;
import dev.sluice.spi.model.Budget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The closing lines of a run.
 *
 * @param tally of the whole batch, earlier runs included
 * @param time of this run
 * @param resumable whether the batch has a progress file
 */
record Summary(
    Tally tally,
    Optional<Outcome> firstFailure,
    OptionalLong total,
    Duration time,
    boolean resumable) {
  /** Returns a line for each service whose replies have reported tokens. */
  static List<String> tokens(Map<String, Map<String, Double>> unitsUsed) {
    List<String> lines = new ArrayList<>();
    unitsUsed.forEach(
        (service, used) -> {
          long input = used.getOrDefault(Budget.INPUT_TOKENS.bucket(), 0.0).longValue();
          long output = used.getOrDefault(Budget.OUTPUT_TOKENS.bucket(), 0.0).longValue();
          if (input + output > 0) {
            lines.add(
                "Tokens used at %s in this run: %s in, %s out."
                    .formatted(service, Count.of(input), Count.of(output)));
          }
        });
    return lines;
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(counts()));
    long unsure = tally.of(Outcome.UNSURE);
    if (tally.failed() > 0) {
      boolean retriable = resumable && tally.failed() > unsure;
      String advice =
          " --retry-failed sends %s again.".formatted(unsure > 0 ? "all but the unsure" : "them");
      lines.add("Failed: " + byCode() + "." + (retriable ? advice : ""));
    }
    firstFailure
        .map(failure -> failure.toFields().at("/error/message").asString())
        .ifPresent(
            message -> lines.add("The first failure: " + message.replaceAll("\\p{Cc}", " ")));
    if (unsure > 0) {
      lines.add(
          "%s in flight when a run was interrupted may have taken effect, and the tool is not safe to repeat. Look for the error 'cancelled' in the output; --resend-unsure sends them again."
              .formatted(Count.rows(unsure)));
    }
    return lines;
  }

  private String counts() {
    long left = total.orElse(0) - tally.ended();
    return "%s after %s: %s succeeded, %s failed%s."
        .formatted(
            Count.rows(total.orElse(tally.ended())),
            Moment.length(time),
            Count.of(tally.of(Outcome.OK)),
            Count.of(tally.failed()),
            left > 0 ? ", " + Count.of(left) + " still to do" : "");
  }

  private String byCode() {
    return tally.byKind().entrySet().stream()
        .filter(kind -> !kind.getKey().equals(Outcome.OK))
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(kind -> Count.of(kind.getValue()) + " " + kind.getKey())
        .collect(joining(", "));
  }
}
