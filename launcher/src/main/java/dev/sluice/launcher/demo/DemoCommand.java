package dev.sluice.launcher.demo;

import static dev.sluice.spi.http.AbstractApiClient.encode;

import dev.sluice.core.Platform;
import dev.sluice.launcher.cli.Exit;
import dev.sluice.launcher.cli.PlatformOptions;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.cli.UsageException;
import dev.sluice.launcher.serve.Server;
import dev.sluice.spi.error.NotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice demo}: one burst of calls at a strict service, without Sluice and with it. */
@Command(
    description = "Send a burst of calls to a strict stand-in service, without and with Sluice.",
    footer = "%nThe demo stays on this machine, and uses neither a settings file nor the state.")
public final class DemoCommand implements Callable<Integer> {
  private static final int PER_SECOND = 50;
  private static final int CALLS = 200;
  private static final String TOOL = "geocode";

  private final Terminal terminal;

  @Option(
      names = "--serve",
      description = "Keep calls coming through Sluice, and show them in the console.")
  boolean serve;

  @Option(names = "--port", paramLabel = "N", description = "The console's port. Default: 8080.")
  @Nullable Integer port;

  @Mixin PlatformOptions options = new PlatformOptions();

  public DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, NotFoundException {
    // Each round has a service of its own, so the first uses none of the second's allowance.
    try (StandInService first = StandInService.start(PER_SECOND);
        StandInService second = StandInService.start(PER_SECOND);
        Platform platform = terminal.start(builderFor(second))) {
      requireGeocoder(platform);
      if (serve) {
        return serve(platform);
      }
      terminal.onStop(platform::close);
      terminal
          .out()
          .printf(
              "A stand-in geocoding service allows %s requests a second. Sending it %s at once.%n%n",
              PER_SECOND, CALLS);

      Round straight = send("Straight at it", first, address -> getDirectly(first, address));
      Round through =
          send(
              "Through Sluice",
              second,
              address -> platform.submit(TOOL, Map.of("address", address)));

      terminal.out().println(Round.HEADINGS);
      terminal.out().println(straight.toRow());
      terminal.out().println(through.toRow());
      through.failure().ifPresent(terminal::say);
      return through.failure().isPresent() ? Exit.FAILED : pointOnward();
    }
  }

  private int serve(Platform platform) throws NotFoundException {
    Server server = Server.start(platform);
    terminal.onStop(server::close);
    Visitors.start(server.calls(), platform.tool(TOOL), PER_SECOND);
    terminal.say(server.greeting());
    server.awaitClosed();
    return Exit.DONE;
  }

  private Round send(
      String title, StandInService service, Function<String, CompletableFuture<?>> sender) {
    return Round.send(title, service, Gazetteer.addresses(CALLS), sender, terminal);
  }

  /**
   * The stand-in shares this machine's processors, so under load it can notice a request later than
   * any guard allows for. With one request under way and one to spare, no such delay can matter.
   */
  private Platform.Builder builderFor(StandInService service) {
    Platform.Builder builder = options.isolatedBuilder();
    if (port != null) {
      builder.set("serve.port", port);
    }
    return builder
        .setDefault("limits.geocoder.rate", (PER_SECOND - 1) + "/s")
        .setDefault("limits.geocoder.concurrency", 1)
        .set("plugins.geocoder.base-url", service.url().toString())
        .set("store.type", "memory")
        .set("http.no-proxy", StandInService.HOST);
  }

  private static void requireGeocoder(Platform platform) {
    if (platform.tools().stream().noneMatch(tool -> tool.name().equals(TOOL))) {
      throw new UsageException(
          "The demo needs a working geocoder.jar in the plugins folder; see 'sluice list'.");
    }
  }

  private int pointOnward() {
    terminal
        .out()
        .printf(
            "%nEvery call through the geocoder plugin was answered. Next, with your own server:%n"
                + "  sluice run geocode address=Lisbon --set plugins.geocoder.base-url=URL%n");
    return Exit.DONE;
  }

  /** What a program does without Sluice: it sends the request as soon as it has it. */
  private static CompletableFuture<Integer> getDirectly(StandInService service, String address) {
    URI url = service.url().resolve("/search?format=jsonv2&q=" + encode(address));
    return CompletableFuture.supplyAsync(() -> statusOf(url), Thread::startVirtualThread);
  }

  private static int statusOf(URI url) {
    try {
      HttpURLConnection request = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
      int status = request.getResponseCode();
      request.disconnect();
      return status;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
