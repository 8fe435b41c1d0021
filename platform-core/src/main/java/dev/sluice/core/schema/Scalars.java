package dev.sluice.core.schema;

import dev.sluice.core.schema.Shape.Scalar;
import java.math.BigInteger;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.ObjectNode;

/** The shapes of the JDK's types that are one JSON value. */
final class Scalars {
  private static final String MOMENT = "a time with its offset, like 2024-05-31T09:30:00Z";

  private Scalars() {}

  /** Goes by name, so that only the classes which a tool uses are loaded. */
  static @Nullable Scalar of(Class<?> type) {
    return switch (type.getTypeName()) {
      case "java.lang.String",
          "java.lang.CharSequence",
          "java.nio.file.Path",
          "java.io.File",
          "java.util.Locale",
          "java.util.Currency" ->
          new Scalar(Shape.typed("string"), "a string", JsonNode::isString);
      case "boolean", "java.lang.Boolean" ->
          new Scalar(Shape.typed("boolean"), "true or false", JsonNode::isBoolean);
      case "byte", "java.lang.Byte" -> integer(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case "short", "java.lang.Short" -> integer(Short.MIN_VALUE, Short.MAX_VALUE);
      case "int", "java.lang.Integer", "java.util.OptionalInt" ->
          integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case "long", "java.lang.Long", "java.util.OptionalLong" ->
          integer(Long.MIN_VALUE, Long.MAX_VALUE);
      case "java.math.BigInteger" ->
          new Scalar(Shape.typed("integer"), "a whole number", Scalars::isWhole);
      case "float", "java.lang.Float" -> number(Float.MAX_VALUE);
      case "double",
          "java.lang.Double",
          "java.util.OptionalDouble",
          "java.lang.Number",
          "java.math.BigDecimal" ->
          number(Double.MAX_VALUE);
      case "char", "java.lang.Character" ->
          text(null, "one character", text -> require(text.length() == 1));
      case "byte[]" -> bytes();
      case "java.net.URI", "java.net.URL" ->
          text(
              "uri",
              "a whole URL, like https://example.org/page",
              text -> require(URI.create(text).isAbsolute()));
      case "java.util.UUID" ->
          text(
              "uuid",
              "a UUID",
              text -> require(text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")));
      default -> time(type);
    };
  }

  /** Returns the names that stand for a type's values as the keys of a map. */
  static Shape asKey(Class<?> type) {
    Scalar value = of(type);
    if (value == null || value.schema().equals(Shape.typed("string"))) {
      return Shape.ANY;
    }
    return switch (value.schema().path("type").asString()) {
      case "string" -> value;
      case "integer" ->
          new Scalar(
              Shape.typed("string").put("pattern", "^-?[0-9]+$"),
              value.expected(),
              key ->
                  parses(
                      key.stringValue(),
                      digits ->
                          require(
                              value.accepts().test(new BigIntegerNode(new BigInteger(digits))))));
      default -> Shape.ANY;
    };
  }

  private static @Nullable Scalar time(Class<?> type) {
    return switch (type.getName()) {
      case "java.time.LocalDate" -> text("date", "a date like 2024-05-31", LocalDate::parse);
      case "java.time.Instant", "java.time.OffsetDateTime", "java.util.Date" ->
          text("date-time", MOMENT, OffsetDateTime::parse);
      case "java.time.ZonedDateTime" -> text("date-time", MOMENT, ZonedDateTime::parse);
      case "java.time.LocalDateTime" ->
          text(null, "a local time like 2024-05-31T09:30:00", LocalDateTime::parse);
      case "java.time.LocalTime" -> text(null, "a time of day like 09:30:00", LocalTime::parse);
      case "java.time.YearMonth" -> text(null, "a month like 2024-05", YearMonth::parse);
      case "java.time.Duration" -> text("duration", "a duration like PT1H30M", Duration::parse);
      case "java.time.Period" -> text("duration", "a period like P1M10D", Period::parse);
      case "java.time.ZoneId" -> text(null, "a time zone like Europe/Paris", ZoneId::of);
      default -> null;
    };
  }

  private static Scalar integer(long least, long most) {
    return new Scalar(
        Shape.typed("integer"),
        "a whole number from " + least + " to " + most,
        value ->
            isWhole(value)
                && value.canConvertToLong()
                && value.longValue() >= least
                && value.longValue() <= most);
  }

  /** JSON Schema counts 5.0 as an integer, and some languages cannot write it any other way. */
  private static boolean isWhole(JsonNode value) {
    return value.isNumber() && value.canConvertToExactIntegral();
  }

  private static Scalar number(double largest) {
    return new Scalar(
        Shape.typed("number"),
        "a number",
        value -> value.isNumber() && Math.abs(value.numberValue().doubleValue()) <= largest);
  }

  private static Scalar bytes() {
    Scalar text = text(null, "a string in Base64", Base64.getDecoder()::decode);
    return new Scalar(
        Shape.typed("string").put("contentEncoding", "base64"),
        text.expected(),
        text.accepts().or(JsonNode::isBinary));
  }

  /** A string that the parser takes. Where no standard format names it, a description does. */
  private static Scalar text(@Nullable String format, String expected, Consumer<String> parser) {
    ObjectNode schema = Shape.typed("string");
    return new Scalar(
        format == null ? schema.put("description", expected) : schema.put("format", format),
        expected,
        value -> value.isString() && parses(value.stringValue(), parser));
  }

  private static boolean parses(String text, Consumer<String> parser) {
    try {
      parser.accept(text);
      return true;
    } catch (IllegalArgumentException | DateTimeException refused) {
      return false;
    }
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException();
    }
  }
}
