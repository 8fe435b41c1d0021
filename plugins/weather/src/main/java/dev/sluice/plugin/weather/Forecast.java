package dev.sluice.plugin.weather;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Tool;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.http.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import tools.jackson.databind.annotation.JsonNaming;
import tools.jackson.databind.node.ObjectNode;

/** The forecast for a point. Input and result keep Open-Meteo's own names. */
record Forecast(WeatherClient client) implements Tool<Forecast.Input, JsonNode> {
  private static final String CREDIT =
      "Weather data by Open-Meteo.com (https://open-meteo.com/), CC BY 4.0";
  private static final List<String> USUAL_CURRENT =
      List.of("temperature_2m", "weather_code", "wind_speed_10m");
  private static final List<String> USUAL_DAILY =
      List.of("temperature_2m_min", "temperature_2m_max", "precipitation_sum", "weather_code");

  @JsonNaming(SnakeCaseStrategy.class)
  record Input(
      @JsonPropertyDescription("Degrees north, from -90 to 90") double latitude,
      @JsonPropertyDescription("Degrees east, from -180 to 180") double longitude,
      @JsonPropertyDescription("Variables for now, like temperature_2m")
          Optional<List<String>> current,
      @JsonPropertyDescription("Variables for each hour, like precipitation")
          Optional<List<String>> hourly,
      @JsonPropertyDescription("Variables for each day, like sunrise") Optional<List<String>> daily,
      @JsonPropertyDescription("Up to 16; 7 unless given") Optional<Integer> forecastDays,
      @JsonPropertyDescription("Days before today") Optional<Integer> pastDays,
      @JsonPropertyDescription("Like Europe/Paris; the point's own unless given")
          Optional<String> timezone,
      @JsonPropertyDescription("celsius or fahrenheit") Optional<String> temperatureUnit,
      @JsonPropertyDescription("kmh, ms, mph or kn") Optional<String> windSpeedUnit) {
    Input {
      if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) {
        throw new IllegalArgumentException(
            "latitude must be from -90 to 90, and longitude from -180 to 180");
      }
      if (forecastDays.orElse(0) < 0 || forecastDays.orElse(0) > 16 || pastDays.orElse(0) < 0) {
        throw new IllegalArgumentException(
            "forecast_days must be from 0 to 16, and past_days 0 or more");
      }
      if (Stream.of(current, hourly, daily).flatMap(Optional::stream).allMatch(List::isEmpty)) {
        current = Optional.of(USUAL_CURRENT);
        daily = Optional.of(USUAL_DAILY);
      }
    }

    Query query() {
      return new Query()
          .with("latitude", latitude)
          .with("longitude", longitude)
          .with("current", current)
          .with("hourly", hourly)
          .with("daily", daily)
          .with("forecast_days", forecastDays)
          .with("past_days", pastDays)
          .with("timezone", timezone.orElse("auto"))
          .with("temperature_unit", temperatureUnit)
          .with("wind_speed_unit", windSpeedUnit);
    }
  }

  @Override
  public String getName() {
    return "forecast";
  }

  @Override
  public String getDescription() {
    return "Gives Open-Meteo's weather forecast for a point: the present weather and a daily summary, unless variables are named. Show the result's attribution with it.";
  }

  @Override
  public Class<Input> getInputType() {
    return Input.class;
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public JobRequirements getRequirements(Input input) {
    return client.newRequirements(CallWeight.of(input.query().toString()));
  }

  @Override
  public JsonNode execute(Input input, JobResources resources) throws LLMReadableCheckedException {
    ObjectNode forecast = client.forecast(input.query());
    forecast.remove("generationtime_ms");
    return forecast.put("attribution", CREDIT);
  }
}
