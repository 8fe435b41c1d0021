package dev.sluice.core.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sluice.spi.error.InvalidInputException;
import java.io.InputStream;
import java.net.URI;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ToolInputTest {
  private static final PluginJson JSON = new PluginJson();

  enum Unit {
    @JsonProperty("km")
    KILOMETRES,
    MILES
  }

  record Code(@JsonValue String text) {}

  record Stop(String town, int nights) {
    Stop {
      if (nights < 0) {
        throw new IllegalArgumentException("nights must not be negative");
      }
    }
  }

  private record Trip(
      @JsonPropertyDescription("Who goes") @JsonAlias("who") String name,
      @JsonProperty("max_km") Optional<Double> maxDistance,
      OptionalInt seats,
      @Nullable Boolean fast,
      @Nullable Unit unit,
      @Nullable LocalDate day,
      @Nullable OffsetDateTime at,
      @Nullable URI map,
      @Nullable Code code,
      @Nullable List<Stop> stops,
      @Nullable Map<String, @Nullable Long> costs,
      @Nullable JsonNode extra) {}

  record Tree(String label, List<Tree> children) {}

  record Nothing() {}

  enum Gear {
    LOW,
    HIGH;

    @JsonValue
    int number() {
      return this == LOW ? 1 : 2;
    }
  }

  record Tables(
      @Nullable Map<Unit, Integer> units,
      @Nullable EnumMap<Gear, Integer> gears,
      @Nullable Map<Short, Integer> years,
      @Nullable Map<LocalDate, Integer> days) {}

  record Holder(InputStream stream) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(value = Cat.class, name = "cat"))
  interface Pet {}

  record Cat(int lives) implements Pet {}

  record Owner(Pet pet) {}

  static class Bean {
    @JsonProperty(required = true)
    public String query;

    private int limit = 10;

    public void setLimit(int limit) {
      this.limit = limit;
    }
  }

  @Test
  void describesARecord() {
    assertThat(schemaOf(Trip.class))
        .isEqualTo(
            json(
                """
                {"type": "object", "required": ["name"], "additionalProperties": false,
                 "properties": {
                  "name": {"type": "string", "description": "Who goes"},
                  "max_km": {"type": "number"},
                  "seats": {"type": "integer"},
                  "fast": {"type": "boolean"},
                  "unit": {"type": "string", "enum": ["km", "MILES"]},
                  "day": {"type": "string", "format": "date"},
                  "at": {"type": "string", "format": "date-time"},
                  "map": {"type": "string", "format": "uri"},
                  "code": {"type": "string"},
                  "stops": {"type": "array", "items": {
                    "type": "object", "required": ["town", "nights"], "additionalProperties": false,
                    "properties": {"town": {"type": "string"}, "nights": {"type": "integer"}}}},
                  "costs": {"type": "object", "additionalProperties": {"type": ["integer", "null"]}},
                  "extra": {}}}
                """));
    assertThat(schemaOf(Trip.class).get("properties").propertyNames()).startsWith("name", "max_km");
  }

  @Test
  void bindsEveryKindOfField() throws Exception {
    Trip trip =
        bind(
            Trip.class,
            """
            {"who": "Ada", "max_km": 5, "seats": 2.0, "fast": null, "unit": "km",
             "day": "2024-02-29", "at": "2024-05-31T09:30:00+02:00", "map": "https://h/x",
             "code": "007", "stops": [{"town": "Ulm", "nights": 1}], "costs": {"a": 1}, "extra": [1]}
            """);

    assertThat(trip)
        .isEqualTo(
            new Trip(
                "Ada",
                Optional.of(5.0),
                OptionalInt.of(2),
                null,
                Unit.KILOMETRES,
                LocalDate.of(2024, 2, 29),
                OffsetDateTime.parse("2024-05-31T09:30:00+02:00"),
                URI.create("https://h/x"),
                new Code("007"),
                List.of(new Stop("Ulm", 1)),
                Map.of("a", 1L),
                json("[1]")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", \"max_km\": null, \"seats\": null"})
  void anOptionalIsNeverNull(String rest) throws Exception {
    Trip trip = bind(Trip.class, "{\"name\": \"Ada\"" + rest + "}");

    assertThat(trip.maxDistance()).isEmpty();
    assertThat(trip.seats()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          []                                  | The input must be an object with name, max_km
          null                                | The input must be an object
          {}                                  | The field "name" is missing; add it as a string.
          {"name": null}                      | "name" must be a string, not null
          {"name": 5}                         | "name" must be a string, not the number 5
          {"nmae": "a"}                       | "nmae" is unknown; did you mean "name"?
          {"zebra": 1}                        | use one of name, max_km
          {"max_km": "5"}                     | "max_km" must be a number, not the string "5"
          {"max_km": 1e999}                   | "max_km" must be a number
          {"seats": 1.5}                      | "seats" must be a whole number
          {"seats": 2147483648}               | from -2147483648 to 2147483647
          {"costs": {"a": 1e30}}              | "costs.a" must be a whole number
          {"fast": 1}                         | "fast" must be true or false
          {"unit": 0}                         | "unit" must be one of "km", "MILES"
          {"day": "2023-02-29"}               | "day" must be a date like
          {"day": ""}                         | "day" must be a date like
          {"map": "h/x"}                      | "map" must be a whole URL
          {"stops": {}}                       | "stops" must be an array
          {"stops": [null]}                   | "stops[0]" must be an object
          {"stops": [{"town": "a"}]}          | "stops[0].nights" is missing
          {"name": "a", "stops": [{"town": "a", "nights": -1}]} | "stops[0]" is not valid: nights must not be negative.
          """)
  void refusesInputByThePathOfTheField(String input, String message) {
    assertThatThrownBy(() -> bind(Trip.class, input))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void describesAndBindsTheKeysOfAMap() throws Exception {
    assertThat(schemaOf(Tables.class).findValues("propertyNames"))
        .containsExactly(
            json("{\"type\": \"string\", \"enum\": [\"km\", \"MILES\"]}"),
            json("{\"type\": \"string\", \"enum\": [\"1\", \"2\"]}"),
            json("{\"type\": \"string\", \"pattern\": \"^-?[0-9]+$\"}"),
            json("{\"type\": \"string\", \"format\": \"date\"}"));
    assertThat(
            bind(
                Tables.class,
                """
                {"units": {"km": 1}, "gears": {"2": 2}, "years": {"-44": 3}, "days": {"2024-02-29": 4}}
                """))
        .isEqualTo(
            new Tables(
                Map.of(Unit.KILOMETRES, 1),
                new EnumMap<>(Map.of(Gear.HIGH, 2)),
                Map.of((short) -44, 3),
                Map.of(LocalDate.of(2024, 2, 29), 4)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"units": {"KILOMETRES": 1}} | "units.KILOMETRES" is unknown; each key must be one of "km", "MILES".
          {"years": {"last": 1}}       | each key must be a whole number
          {"years": {"40000": 1}}      | each key must be a whole number from -32768 to 32767.
          {"days": {"today": 1}}       | each key must be a date like
          """)
  void refusesAKeyThatItsTypeDoesNotHave(String input, String message) {
    assertThatThrownBy(() -> bind(Tables.class, input))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void quotesOnlyTheStartOfALongValue() {
    assertThatThrownBy(() -> bind(Stop.class, "{\"nights\": \"" + "x".repeat(9999) + "\"}"))
        .message()
        .hasSizeLessThan(200);
  }

  @Test
  void followsARecursiveType() {
    JsonNode schema = schemaOf(Tree.class);

    assertThat(schema.at("/properties/children/items/$ref").asString()).isEqualTo("#/$defs/Tree");
    assertThat(schema.at("/$defs/Tree/properties")).isEqualTo(schema.get("properties"));
    assertThatThrownBy(() -> bind(Tree.class, "{\"children\": [{\"children\": [{\"label\": 1}]}]}"))
        .hasMessageContaining("\"children[0].children[0].label\"");
  }

  @Test
  void readsABeanAndKeepsItsInitialValues() throws Exception {
    assertThat(schemaOf(Bean.class).get("required")).isEqualTo(json("[\"query\"]"));
    assertThat(bind(Bean.class, "{\"query\": \"a\"}").limit).isEqualTo(10);
    assertThat(bind(Bean.class, "{\"query\": \"a\", \"limit\": 3}").limit).isEqualTo(3);
  }

  @Test
  void leavesACustomizedTypeToJackson() throws Exception {
    assertThat(bind(Owner.class, "{\"pet\": {\"kind\": \"cat\", \"lives\": 9}}").pet())
        .isEqualTo(new Cat(9));
    assertThatThrownBy(() -> bind(Owner.class, "{\"pet\": {\"kind\": \"dog\"}}"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("\"pet\"");
  }

  @ParameterizedTest
  @ValueSource(classes = {Nothing.class, JsonNode.class, Map.class, Object.class})
  void takesAnEmptyObjectFor(Class<?> type) throws Exception {
    assertThat(schemaOf(type).get("type").asString()).isEqualTo("object");
    assertThat(bind(type, "{}")).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(classes = {String.class, List.class, Runnable.class, Holder.class, Unit.class})
  void hasNoSchemaFor(Class<?> type) {
    assertThatThrownBy(() -> JSON.input(type, null)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void showsAToolsOwnSchemaIntact() {
    JsonNode own = json("{\"type\": \"object\", \"$defs\": {\"a\": {}}}");

    assertThat(JSON.input(JsonNode.class, own).schema().get()).isEqualTo(own).isNotSameAs(own);
  }

  private static JsonNode schemaOf(Class<?> type) {
    return JSON.input(type, null).schema().get();
  }

  private static <T> T bind(Class<T> type, String input) throws InvalidInputException {
    return type.cast(JSON.input(type, null).bind(json(input)));
  }

  static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text);
  }
}
