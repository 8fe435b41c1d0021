package dev.sluice.launcher.batch;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.ServiceStatus;
import dev.sluice.core.ServiceStatus.BucketStatus;
import dev.sluice.core.ServiceStatus.RateStatus;
import dev.sluice.launcher.batch.input.Row;
import dev.sluice.launcher.cli.Moment;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.spi.Charge;
import dev.sluice.spi.error.InvalidInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Shows what a batch would send and how long its limits would make it. It sends nothing. */
record DryRun(Batch batch, Terminal terminal) {
  private static final int ROWS_SHOWN = 5;

  /** Batch rows are spread evenly over a window up to this long, and may burst in a longer one. */
  private static final Duration LONGEST_SPREAD = Duration.ofMinutes(1);

  void show() throws IOException {
    long usable = 0;
    long refused = 0;
    for (Row row = batch.rows().next(); row != null; row = batch.rows().next()) {
      try {
        JsonNode input = batch.inputFor(row);
        if (usable++ < ROWS_SHOWN) {
          terminal.out().println(input);
        }
      } catch (InvalidInputException e) {
        if (refused++ < ROWS_SHOWN) {
          terminal.say(e.getMessage());
        }
      }
    }
    terminal.say(
        "%s would be sent to %s%s."
            .formatted(
                Count.rows(usable),
                batch.tool().name(),
                refused == 0 ? "" : ", and " + Count.of(refused) + " would fail unsent"));
    forecast(usable).forEach(terminal::say);
  }

  /** Returns the least time that a rate allows for so many requests, given what is used of it. */
  private static Duration leastTime(long requests, RateStatus rate) {
    if (rate.window().compareTo(LONGEST_SPREAD) <= 0) {
      return rate.window().multipliedBy(requests).dividedBy(rate.limit());
    }
    long windows = Math.ceilDiv(requests + (long) rate.used(), rate.limit());
    return rate.window().multipliedBy(Math.max(0, windows - 1));
  }

  private List<String> forecast(long rows) throws IOException {
    List<String> own =
        batch.platform().plugins().stream()
            .filter(plugin -> plugin.tools().contains(batch.tool().name()))
            .flatMap(plugin -> plugin.clients().stream())
            .map(PluginInfo.ClientInfo::service)
            .toList();
    List<String> lines =
        batch.platform().services().stream()
            .filter(service -> own.contains(service.name()))
            .flatMap(
                service ->
                    service.buckets().stream()
                        .flatMap(bucket -> forecast(rows, service, bucket).stream()))
            .toList();
    return lines.isEmpty()
        ? List.of("Its plugin has no limit on the rate of requests, so the service sets the pace.")
        : lines;
  }

  /** What a row costs in any other bucket is for the tool to say, once it runs. */
  private static Optional<String> forecast(long rows, ServiceStatus service, BucketStatus bucket) {
    boolean perHost = bucket.name().equals(Charge.HOST_BUCKET);
    return bucket.rates().stream()
        .filter(rate -> perHost || bucket.name().equals(Charge.MAIN_BUCKET))
        .max(Comparator.comparing(rate -> leastTime(rows, rate)))
        .map(
            rate ->
                "At one request a row%s, %s's limit of %s makes that at least %s."
                    .formatted(
                        perHost ? ", all to one host" : "",
                        service.name(),
                        rate.text(),
                        Moment.length(leastTime(rows, rate).plus(bucket.pause()))));
  }
}
