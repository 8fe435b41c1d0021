package dev.sluice.launcher.batch;

import dev.sluice.core.Platform;
import dev.sluice.core.ToolInfo;
import dev.sluice.launcher.batch.input.Header;
import dev.sluice.launcher.batch.input.Input;
import dev.sluice.launcher.batch.input.Mapping;
import dev.sluice.launcher.batch.output.Output;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.launcher.batch.progress.Tally;
import dev.sluice.launcher.cli.Exit;
import dev.sluice.launcher.cli.InputFields;
import dev.sluice.launcher.cli.PlatformCommand;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.cli.UsageException;
import dev.sluice.spi.error.NotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice batch}: one call for each row. */
@Command(
    description = "Call a tool for each row of a file. The same command resumes.",
    footer = {
      "%nExamples:",
      "  sluice batch geocode --in addresses.csv --out places.csv",
      "  sluice batch geocode --in shops.csv --map 'address={street}, {zip} {city}' --dry-run"
    })
public final class BatchCommand extends PlatformCommand {
  /** Time for the rows in flight, and then to write the output. */
  private static final Duration LONGEST_STOP = Run.LONG_GRACE.plusSeconds(10);

  /** The {@code [batch]} section. */
  record Settings(Optional<Duration> stopAfter) {}

  @Mixin BatchOptions job = new BatchOptions();

  @Option(names = "--dry-run", description = "Show the first inputs and the time; send nothing.")
  boolean dryRun;

  @Option(names = "--retry-failed", description = "Send the rows that failed again.")
  boolean retryFailed;

  @Option(
      names = "--resend-unsure",
      description = "Send interrupted rows again, though the tool is not safe to repeat.")
  boolean resendUnsure;

  @Option(names = "--restart", description = "Discard the earlier results, and begin again.")
  boolean restart;

  @Option(names = "--keep-going", description = "Go on even if it looks as if every row will fail.")
  boolean keepGoing;

  @Option(
      names = "--stop-after",
      paramLabel = "TIME",
      description = "Stop after this long, such as 6h, ready to be resumed.")
  @Nullable String stopAfter;

  private final Stopwatch time = new Stopwatch();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean sending;
  private volatile boolean interrupted;

  public BatchCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public Integer call() throws Exception {
    try {
      int code = super.call();
      if (interrupted) {
        // The signal has begun to end the JVM, with an exit code of its own.
        Runtime.getRuntime().halt(code);
      }
      return code;
    } finally {
      ended.countDown();
    }
  }

  @Override
  protected Platform start(Platform.Builder builder) {
    return super.start(stopAfter == null ? builder : builder.set("batch.stop-after", stopAfter));
  }

  @Override
  protected void stop(Platform platform) {
    interrupted = true;
    try {
      if (!sending || !ended.await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)) {
        platform.close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  protected int run(Platform platform) throws IOException, InterruptedException {
    Settings settings = platform.settings("batch", Settings.class);
    Policy policy = new Policy(restart, retryFailed, resendUnsure, keepGoing, settings.stopAfter());
    if (restart && policy.retries()) {
      throw new UsageException(
          "--restart sends every row, so it leaves none to retry; choose one.");
    }
    ToolInfo tool = tool(platform);
    Shard shard = Shard.parse(job.shard);
    Mapping mapping = new Mapping(new InputFields(tool.inputSchema()), job.maps);
    String out = dryRun ? BatchOptions.PIPE : job.checkedOut();
    try (Input input = Input.open(job.in, job.charset(), mapping, job.writesFile())) {
      Batch batch = Batch.of(platform, tool, input, shard);
      mentionLinesAbove(batch.rows().header());
      if (dryRun) {
        new DryRun(batch, terminal).show();
        return Exit.DONE;
      }
      boolean resumable = job.writesFile();
      try (Destination destination =
          resumable
              ? Destination.file(Path.of(out), job.describe(batch), policy)
              : pipe(out, policy)) {
        return send(batch, policy, destination);
      } catch (IOException e) {
        terminal.say(
            "The results cannot be written (%s); check the disk or the pipe behind --out."
                .formatted(e.getMessage()));
        return unfinished(resumable);
      }
    }
  }

  private int send(Batch batch, Policy policy, Destination destination)
      throws IOException, InterruptedException {
    Progress progress = destination.progress();
    Optional<String> stop = Optional.empty();
    Tally before = progress.tally();
    if (destination.complete() && before.byKind().keySet().stream().noneMatch(policy::redoes)) {
      terminal.say(job.out + " is already complete; --restart would begin it again.");
    } else {
      if (before.ended() > 0 && !policy.retries()) {
        terminal.say("Resuming with " + Count.rows(before.ended()) + " already done.");
      }
      boolean bar =
          terminal.canRedraw() && (destination.isResumable() || !terminal.printsToScreen());
      Output output = new Output(progress, destination.sink(), () -> job.layout(batch));
      Display display = new Display(terminal, progress, batch.total(), bar);
      sending = true;
      stop = new Run(batch, policy, progress, output, display).execute(() -> interrupted);
    }
    stop.ifPresent(terminal::say);
    Tally tally = progress.tally();
    new Summary(
            tally,
            progress.firstFailure(),
            batch.total(),
            time.elapsed(),
            destination.isResumable())
        .lines()
        .forEach(terminal::say);
    Summary.tokens(batch.platform().unitsUsed()).forEach(terminal::say);
    if (stop.isPresent()) {
      return unfinished(destination.isResumable());
    }
    return tally.failed() == 0 ? Exit.DONE : Exit.FAILED;
  }

  private int unfinished(boolean resumable) {
    if (!resumable) {
      return Exit.FAILED;
    }
    terminal.say("To resume, run the same command" + (restart ? " without --restart." : " again."));
    return Exit.UNFINISHED;
  }

  private Destination pipe(String out, Policy policy) throws IOException {
    if (policy.retries()) {
      throw new UsageException("Only a file keeps the rows to retry; name one with --out.");
    }
    return Destination.pipe(
        out.equals(BatchOptions.PIPE) ? terminal.stdout() : new FileOutputStream(out, true));
  }

  private ToolInfo tool(Platform platform) {
    try {
      return platform.tool(job.tool);
    } catch (NotFoundException e) {
      throw new UsageException(e.getMessage());
    }
  }

  private void mentionLinesAbove(@Nullable Header header) {
    if (header != null && header.linesAbove() > 0) {
      terminal.say("Leaving out " + Count.rows(header.linesAbove()) + " above the header.");
    }
  }
}
