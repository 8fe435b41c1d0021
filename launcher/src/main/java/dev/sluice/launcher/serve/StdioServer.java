package dev.sluice.launcher.serve;

import dev.sluice.core.Platform;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.serve.call.Calls;
import dev.sluice.launcher.serve.mcp.McpServer;
import dev.sluice.launcher.serve.mcp.StdioTransport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** MCP for the program that started this one. It listens first, and loads the plugins meanwhile. */
final class StdioServer {
  /**
   * After the end of the input: enough for a piped request, too short to leave a process behind.
   */
  private static final Duration LAST_CALLS = Duration.ofSeconds(3);

  private final McpServer mcp = new McpServer();
  private final Terminal terminal;
  private final StdioTransport transport;

  StdioServer(Terminal terminal) {
    this.terminal = terminal;
    Pipes pipes = Pipes.takeOver(terminal.stdout());
    transport = StdioTransport.start(mcp, pipes.in(), pipes.out());
  }

  /** Serves until the client leaves or the program is stopped, and answers every request. */
  void serve(Platform platform) {
    ServeSettings settings = ServeSettings.of(platform);
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    try (Calls calls = settings.startCalls(platform)) {
      terminal.onStop(
          () -> {
            stopped.complete(true);
            finished.join();
          });
      mcp.open(calls);
      CompletableFuture.anyOf(stopped, transport.clientLeft()).join();
      if (stopped.isDone()) {
        platform.drain(settings.shutdownGrace());
      } else {
        transport.awaitAnswers(LAST_CALLS);
      }
      platform.close();
      mcp.close();
      transport.flush();
    } finally {
      finished.complete(true);
    }
  }
}
