package dev.sluice.plugin.weather;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.ServiceStatus.BucketStatus;
import dev.sluice.spi.Charge;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.testkit.PluginTester;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.apache.hc.core5.http.Header;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class WeatherTest {
  private static final Map<String, Object> POINT = Map.of("latitude", 0.0001, "longitude", -20);
  private static final Map<String, Object> HEAVY =
      Map.of(
          "latitude",
          1,
          "longitude",
          2,
          "hourly",
          Collections.nCopies(15, "rain"),
          "forecast_days",
          16,
          "past_days",
          12);

  @RegisterExtension
  final PluginTester weather = new PluginTester(new WeatherPlugin()).withServiceAt("base-url");

  @Test
  void pointAloneGivesASummaryWithItsCredit() throws Exception {
    answer(200, "{\"generationtime_ms\": 0.1, \"daily\": {\"precipitation_sum\": [1.5, null]}}");

    JsonNode forecast = weather.call("forecast", POINT);

    assertThat(forecast.propertyNames()).containsExactly("daily", "attribution");
    assertThat(forecast.at("/daily/precipitation_sum").toString()).isEqualTo("[1.5,null]");
    assertThat(weather.service().getAllServeEvents().getFirst().getRequest().getUrl())
        .startsWith("/v1/forecast?latitude=0.0001&longitude=-20&current=temperature_2m,")
        .endsWith("&timezone=auto");
    assertThat(used()).isEqualTo(1);
  }

  @Test
  void callCountsByItsWeightUnlessItFails() throws Exception {
    answer(200, "{}");
    weather.call("forecast", HEAVY);
    assertThat(used()).isEqualTo(3);

    answer(400, "{\"error\": true, \"reason\": \"No such variable\"}");
    assertThat(weather.failure("forecast", HEAVY)).hasMessageContaining("No such variable");
    assertThat(used()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/|1",
        "/?latitude=1,2,3&hourly=a|3",
        "/?hourly=a%2Cb,c&hourly=d&daily=e&models=1,2,3|1.5",
        "/?daily=a,b,c,d,e&start_date=2024-01-01&end_date=2024-02-25|2",
        "/?daily&past_days=x|1"
      })
  void anyonesRequestIsPriced(String url, double weight) {
    assertThat(CallWeight.of(url)).isEqualTo(Charge.weight(weight));
  }

  @Test
  void spentDayPausesUntilMidnight() {
    WeatherClient client = new WeatherClient("http://127.0.0.1", Optional.empty());

    var failure =
        client.classify(
            "/", 429, new Header[0], "{\"reason\": \"Daily API request limit exceeded.\"}");

    long end = Instant.now().plus(failure.getRetryAfter().orElseThrow()).getEpochSecond();
    assertThat(end % Duration.ofDays(1).toSeconds()).isLessThan(60);
    assertThat(
            client.classify(
                "/", 429, new Header[0], "{\"reason\": \"Too many concurrent requests\"}"))
        .isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{\"daily\": {Unexpected error", "{} Unexpected error", "{\"error\": true}", "[]"})
  void lateFailureIsNoForecast(String body) {
    answer(200, body);

    assertThat(weather.failure("forecast", POINT)).isInstanceOf(ExternalServiceException.class);
  }

  @Test
  void keyLiftsTheFreeLimitsAndMayBeRefused() {
    weather.set("plugins.weather.api-key", "paid-key");
    answer(400, "{\"error\": true, \"reason\": \"The supplied API key is invalid.\"}");

    assertThat(weather.failure("forecast", POINT).getCode()).isEqualTo(ErrorCode.UNAUTHORIZED);
    assertThat(weather.service().getAllServeEvents().getFirst().getRequest().getHeader("X-Api-Key"))
        .isEqualTo("paid-key");
    assertThat(weather.platform().limits().get("weather")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/v1", "/v1/forecast"})
  void baseUrlMayIncludeTheEndpoint(String path) throws Exception {
    weather.withServiceAt("base-url", path);
    answer(200, "{}");
    weather.call("forecast", POINT);

    assertThat(weather.service().getAllServeEvents().getFirst().getRequest().getUrl())
        .startsWith("/v1/forecast?");
  }

  @Test
  void baseUrlWithAQueryIsRefused() {
    weather.withServiceAt("base-url", "/?apikey=1");

    assertThatThrownBy(weather::platform).hasMessageContaining("plugins.weather.base-url must be");
  }

  @Test
  void impossibleInputIsNotSent() {
    assertThat(weather.failure("forecast", Map.of("latitude", 91, "longitude", 0)))
        .hasMessageContaining("latitude");
    assertThat(
            weather.failure("forecast", Map.of("latitude", 0, "longitude", 0, "forecast_days", 17)))
        .hasMessageContaining("0 to 16");
    assertThat(weather.service().getAllServeEvents()).isEmpty();
  }

  private void answer(int status, String body) {
    weather.service().stubFor(get(anyUrl()).willReturn(jsonResponse(body, status)));
  }

  private double used() throws IOException {
    BucketStatus main = weather.platform().services().getFirst().buckets().getFirst();
    return main.rates().getLast().used();
  }
}
