package dev.sluice.launcher.serve;

import dev.sluice.core.Platform;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server in this process, on a free loopback port, with {@link ServedPlugin}. */
abstract class ServerFixture {
  @RegisterExtension final Upstream upstream = new Upstream();

  Platform platform;
  Server server;

  final Platform.Builder builder = Platform.builder();

  /** Takes settings as pairs of key and value. */
  Client serve(Object... settings) {
    builder
        .addPlugin(new ServedPlugin())
        .allowSection("serve")
        .set("plugins.served.base-url", upstream.url())
        .set("http.no-proxy", "127.0.0.1")
        .set("serve.port", 0)
        .set("serve.shutdown-grace", "0s");
    for (int i = 0; i < settings.length; i += 2) {
      builder.set((String) settings[i], settings[i + 1]);
    }
    platform = builder.build();
    server = Server.start(platform);
    return new Client(server.url());
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
    if (platform != null) {
      platform.close();
    }
  }
}
