package dev.sluice.core.plugin;

import dev.sluice.core.config.Settings;
import dev.sluice.spi.host.ServiceDescription;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpSettings;
import java.util.function.Function;

/** What the loading of every plugin draws on. */
record Environment(
    Settings settings,
    HttpSettings http,
    Function<AbstractApiClient, ServiceDescription> onClientAdded,
    HostClasses host,
    SpiVersion spi,
    PluginThreads threads) {

  String redact(String text) {
    return settings.secrets().redact(text);
  }
}
