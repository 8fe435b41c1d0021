package dev.sluice.launcher.cli;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Platform;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code sluice run}: one call. */
@Command(
    description = "Call a tool once, and print its result as JSON.",
    footer = {
      "%nExamples:",
      "  sluice run geocode address=\"10 Downing Street, London\"",
      "  sluice run reverse_geocode '{\"latitude\": 47.37, \"longitude\": 8.54}'"
    })
public final class RunCommand extends PlatformCommand {
  /** A wait shorter than this passes without a word. */
  private static final long POLL_MILLIS = 300;

  /** The {@code [run]} section. */
  record Settings(Optional<Duration> maxWait) {}

  @Parameters(index = "0", paramLabel = "TOOL", description = "A tool that 'sluice list' shows.")
  String tool = "";

  @Parameters(
      index = "1..*",
      paramLabel = "INPUT",
      description = "One JSON object, or key=value for each field.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--max-wait",
      paramLabel = "TIME",
      description = "Fail as busy rather than wait longer than this for a turn, such as 30s.")
  @Nullable String maxWait;

  public RunCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Platform start(Platform.Builder builder) {
    return super.start(maxWait == null ? builder : builder.set("run.max-wait", maxWait));
  }

  @Override
  protected int run(Platform platform) throws LLMReadableCheckedException, InterruptedException {
    TypedInput typed = TypedInput.parse(arguments);
    CallOptions caller = CallOptions.interactive("run");
    caller =
        platform.settings("run", Settings.class).maxWait().map(caller::withMaxWait).orElse(caller);
    JsonNode input = typed.toJson(new InputFields(platform.tool(tool).inputSchema()));
    terminal.print(await(platform.submit(tool, input, caller)));
    return Exit.DONE;
  }

  private JsonNode await(Call call) throws LLMReadableCheckedException, InterruptedException {
    WaitNotices notices = new WaitNotices(terminal.clock());
    while (true) {
      try {
        return call.get(POLL_MILLIS, MILLISECONDS);
      } catch (TimeoutException stillGoing) {
        call.waiting().flatMap(notices::about).ifPresent(terminal::say);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof LLMReadableCheckedException failure
            ? failure
            : new LLMReadableCheckedException(String.valueOf(e.getCause()), e);
      }
    }
  }
}
