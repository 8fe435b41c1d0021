package dev.sluice.launcher.cli;

import dev.sluice.core.Platform;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code sluice list}: the plugins and what they offer. */
@Command(description = "Show the plugins with their state, tools, limits and settings.")
public final class ListCommand extends PlatformCommand {
  @Option(names = "--json", description = "Print JSON, which also has the tools' schemas.")
  boolean json;

  public ListCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  protected Platform start(Platform.Builder builder) {
    return terminal.start(builder, true);
  }

  @Override
  protected int run(Platform platform) {
    Catalog catalog = new Catalog(platform);
    if (json) {
      terminal.print(catalog.toJson());
    } else if (platform.plugins().isEmpty()) {
      terminal.say("There are no plugins; put a jar into the plugins folder, or use --plugins.");
    } else {
      catalog.toLines().forEach(terminal.out()::println);
    }
    return Exit.DONE;
  }
}
