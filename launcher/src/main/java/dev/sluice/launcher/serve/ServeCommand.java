package dev.sluice.launcher.serve;

import dev.sluice.core.Platform;
import dev.sluice.launcher.cli.Exit;
import dev.sluice.launcher.cli.PlatformOptions;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.cli.UsageException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice serve}: every tool, for any agent. */
@Command(
    description = "Offer every tool over MCP and REST, with a live console.",
    footer = "%nJars that are dropped into the plugins folder are taken up without a restart.")
public final class ServeCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(names = "--stdio", description = "Speak MCP on stdin and stdout, and open no port.")
  boolean stdio;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes a free one.")
  @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Default: 127.0.0.1. Any but loopback needs serve.tokens-file.")
  @Nullable String host;

  @Mixin PlatformOptions options = new PlatformOptions();

  public ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (stdio && (port != null || host != null)) {
      throw new UsageException("--stdio opens no port; leave out --port and --host.");
    }
    if (stdio) {
      serveStdio();
    } else {
      serveHttp();
    }
    return Exit.DONE;
  }

  private void serveStdio() {
    StdioServer server = new StdioServer(terminal);
    try (Platform platform = terminal.start(builder())) {
      server.serve(platform);
    }
  }

  private void serveHttp() {
    try (Platform platform = terminal.start(builder())) {
      Server server = Server.start(platform);
      terminal.onStop(server::close);
      terminal.say(server.greeting());
      server.awaitClosed();
    }
  }

  private Platform.Builder builder() {
    Platform.Builder builder = options.builder().watchPlugins(true);
    if (port != null) {
      builder.set("serve.port", port);
    }
    return host == null ? builder : builder.set("serve.host", host);
  }
}
