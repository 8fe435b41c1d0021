package dev.sluice.plugin.weather;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Secret;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.RateLimitedException;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpReply;
import dev.sluice.spi.http.Query;
import dev.sluice.spi.http.Quota;
import dev.sluice.spi.http.RetryAfter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A client for Open-Meteo's forecast API. */
final class WeatherClient extends AbstractApiClient {
  private static final String FORECAST = "/v1/forecast";
  private static final Map<String, ChronoUnit> WINDOWS =
      Map.of("Minutely", ChronoUnit.MINUTES, "Hourly", ChronoUnit.HOURS, "Daily", ChronoUnit.DAYS);

  private final String baseUrl;
  private final Optional<Secret> key;

  WeatherClient(String baseUrl, Optional<Secret> key) {
    this.baseUrl = baseUrl;
    this.key = key;
  }

  ObjectNode forecast(Query query) throws LLMReadableCheckedException {
    if (get(FORECAST + query) instanceof ObjectNode forecast && !forecast.has("error")) {
      return forecast;
    }
    throw new ExternalServiceException(getServiceName(), FORECAST, "its reply is no forecast");
  }

  @Override
  protected String getServiceName() {
    return "weather";
  }

  @Override
  protected String getBaseUrl() {
    return baseUrl;
  }

  @Override
  protected void decorateRequest(HttpUriRequestBase request) {
    key.ifPresent(secret -> request.setHeader("X-Api-Key", secret.reveal()));
  }

  @Override
  protected List<Charge> charge(HttpRequest request) {
    return List.of(CallWeight.of(request.getRequestUri()));
  }

  @Override
  protected void settle(HttpReply reply, Quota quota) {
    if (reply.status() >= HttpStatus.SC_CLIENT_ERROR) {
      quota.used(Charge.weight(1));
    }
  }

  /** A wrong key is a 400. A 429 names the window that is spent, which ends on the UTC clock. */
  @Override
  protected @Nullable LLMReadableCheckedException classify(
      String endpoint, int status, Header[] headers, String body) {
    if (status == HttpStatus.SC_BAD_REQUEST && key.isPresent() && body.contains("API key")) {
      return new LLMReadableCheckedException(
          ErrorCode.UNAUTHORIZED,
          "weather refused the key; the operator must check plugins.weather.api-key.");
    }
    for (var window : WINDOWS.entrySet()) {
      if (status == HttpStatus.SC_TOO_MANY_REQUESTS && body.contains('"' + window.getKey())) {
        Instant now = Instant.now();
        Instant end = now.truncatedTo(window.getValue()).plus(1, window.getValue());
        return new RateLimitedException(
            getServiceName(), endpoint, RetryAfter.of(headers).orElse(Duration.between(now, end)));
      }
    }
    return null;
  }
}
