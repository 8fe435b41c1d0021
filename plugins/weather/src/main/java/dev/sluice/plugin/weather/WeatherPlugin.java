package dev.sluice.plugin.weather;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Secret;
import dev.sluice.spi.http.Query;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Offers {@code forecast}, within the limits of Open-Meteo's free tier unless there is a key. */
public final class WeatherPlugin implements Plugin {
  record Settings(
      @JsonPropertyDescription("The server, if not Open-Meteo's own") Optional<URI> baseUrl,
      @JsonPropertyDescription("The key of a paid plan") Optional<Secret> apiKey) {
    Settings {
      baseUrl.ifPresent(url -> Query.requireNoneIn(url, "plugins.weather.base-url"));
    }

    /** People copy the address with the endpoint, or a part of it, at its end. */
    String server() {
      String host = apiKey.isPresent() ? "customer-api.open-meteo.com" : "api.open-meteo.com";
      return baseUrl
          .map(url -> url.toString().replaceFirst("/v1(/forecast)?/?$", ""))
          .orElse("https://" + host);
    }
  }

  public WeatherPlugin() {}

  @Override
  public String getId() {
    return "weather";
  }

  @Override
  public void register(PluginContext context) {
    Settings settings = context.getSettings(Settings.class);
    WeatherClient client = new WeatherClient(settings.server(), settings.apiKey());
    if (settings.apiKey().isPresent()) {
      context.addClient(client);
    } else {
      context.addClient(
          client,
          Limit.concurrency(1),
          Limit.rate(600, Duration.ofMinutes(1)),
          Limit.rate(5_000, Duration.ofHours(1)),
          Limit.rate(10_000, Duration.ofDays(1)),
          Limit.rate(300_000, Duration.ofDays(31)));
    }
    context.addTool(new Forecast(client));
  }
}
