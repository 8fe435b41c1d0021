package dev.sluice.launcher.cli;

import dev.sluice.core.Platform;
import dev.sluice.core.SettingsException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs the command that was typed, and turns each failure into one sentence and an exit code. */
@Command(
    name = "sluice",
    description = "Runs tools that call rate-limited HTTP services, within each service's limits.",
    footer = "%nStart with 'sluice demo'. Each command has its own --help.")
public final class Cli {
  private final Terminal terminal;
  private final Map<String, Function<Terminal, Callable<Integer>>> commands = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = Integer.MAX_VALUE,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      scope = ScopeType.INHERIT,
      order = Integer.MAX_VALUE,
      description = "Show the version.")
  boolean version;

  public Cli(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Adds a picocli command, which is made only if it is typed or help has to list it. */
  public Cli add(String name, Function<Terminal, Callable<Integer>> command) {
    commands.put(name, command);
    return this;
  }

  /** Returns the exit code. */
  public int execute(String... args) {
    try {
      int code = dispatch(args);
      if (terminal.out().checkError()) {
        terminal.say("The result could not be written; check the disk or the pipe behind stdout.");
        return Exit.FAILED;
      }
      return code;
    } catch (RuntimeException | Error e) {
      return report(e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e);
    } finally {
      terminal.finish();
    }
  }

  private int dispatch(String[] args) {
    CommandLine parser = parserFor(args.length == 0 ? "" : args[0]);
    ParseResult parsed = parser.parseArgs(args);
    if (parsed.asCommandLineList().getLast().isVersionHelpRequested()
        || parsed.isVersionHelpRequested()) {
      terminal.out().println("sluice " + Platform.version());
      return Exit.DONE;
    }
    if (!parsed.hasSubcommand() && !parsed.isUsageHelpRequested()) {
      terminal.show(parser.getUsageMessage(Ansi.OFF));
      return Exit.USAGE;
    }
    return new RunLast().execute(parsed);
  }

  private CommandLine parserFor(String typed) {
    // No option has such a type, and picocli would load a converter for each at every start.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    CommandLine parser = new CommandLine(this);
    commands.forEach(
        (name, command) -> {
          if (name.equals(typed) || !commands.containsKey(typed)) {
            parser.addSubcommand(name, command.apply(terminal));
          }
        });
    return parser
        .registerConverter(Path.class, Cli::path)
        .setExpandAtFiles(false) // "@home" is text, and no file to read arguments from.
        .setOverwrittenOptionsAllowed(true)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(24)
        .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
        .setOut(terminal.out());
  }

  /** An unset shell variable leaves an empty name, which must not pass for the working folder. */
  private static Path path(String name) {
    if (name.isEmpty()) {
      throw new TypeConversionException("the name is empty");
    }
    return Path.of(name);
  }

  private int report(Throwable failure) {
    return switch (failure) {
      case LLMReadableCheckedException call -> {
        terminal.print(call.toJson());
        yield fail(Exit.FAILED, call.getMessage());
      }
      case ParameterException usage -> fail(Exit.USAGE, advice(usage));
      case UsageException usage -> fail(Exit.USAGE, usage.getMessage());
      case SettingsException settings -> fail(Exit.USAGE, settings.getMessage());
      case IOException io -> fail(Exit.FAILED, io.getMessage());
      case OutOfMemoryError full ->
          fail(Exit.FAILED, "Out of memory; allow a larger heap, as in JAVA_OPTS=-Xmx2g.");
      default -> fail(Exit.FAILED, unexpected(failure));
    };
  }

  private int fail(int code, @Nullable String sentence) {
    terminal.say(String.valueOf(sentence));
    return code;
  }

  private static String advice(ParameterException usage) {
    CommandLine command = usage.getCommandLine();
    String help = "see '" + command.getCommandSpec().qualifiedName() + " --help'.";
    if (!(usage instanceof UnmatchedArgumentException unmatched)) {
      return usage.getMessage() + "; " + help;
    }
    // Only the name of the first is quoted, as a value may be a secret.
    String typed = unmatched.getUnmatched().getFirst().split("=", 2)[0];
    boolean option = typed.startsWith("-");
    if (command.getParent() == null) {
      return option
          ? "Unknown option '%s' before the command; put options after it.".formatted(typed)
          : "Unknown command '%s'; use one of %s."
              .formatted(typed, String.join(", ", command.getSubcommands().keySet()));
    }
    List<String> near = unmatched.getSuggestions();
    return "Unknown %s '%s'; %s"
        .formatted(
            option ? "option" : "argument",
            typed,
            near.isEmpty() ? help : "did you mean " + String.join(" or ", near) + "?");
  }

  private static String unexpected(Throwable failure) {
    if (System.getenv("SLUICE_DEBUG") == null) {
      return "Unexpected failure (%s); set SLUICE_DEBUG=1 to see where.".formatted(failure);
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
