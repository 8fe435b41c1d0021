package dev.sluice.launcher.serve.call;

import dev.sluice.launcher.cli.JsonText;
import dev.sluice.spi.error.InvalidInputException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON to and from the wire. No digit is rounded, no key may repeat, and size is bounded. */
public final class Json {
  private static final int DEEPEST = 64;
  private static final int DEEPEST_SKIMMED = 100_000;

  /** A tree takes far more memory than its text, so the bytes alone are no bound. */
  private static final int MOST_TOKENS = 1_000_000;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(DEEPEST)
                          .maxTokenCount(MOST_TOKENS)
                          .build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();
  private static final ObjectReader TREES = MAPPER.readerFor(JsonNode.class);

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Reads exactly one value. */
  public static JsonNode read(byte[] utf8) throws InvalidInputException {
    try {
      return TREES.readValue(utf8);
    } catch (StreamConstraintsException e) {
      throw new InvalidInputException(
          "The JSON is nested more than %s deep, or has too many parts or too long a one; send less."
              .formatted(DEEPEST));
    } catch (JacksonException | NumberFormatException e) {
      TokenStreamLocation at = e instanceof JacksonException syntax ? syntax.getLocation() : null;
      throw new InvalidInputException(
          "The text is not valid JSON%s; send one value in UTF-8, with no key given twice."
              .formatted(
                  at == null || at.getLineNr() < 1
                      ? ""
                      : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    }
  }

  /**
   * Returns a top-level text or number from an object that is well formed but past the bounds. It
   * holds nothing else of the object.
   */
  public static @Nullable JsonNode skim(InputStream utf8, String key) {
    StreamReadConstraints roomy =
        StreamReadConstraints.builder().maxNestingDepth(DEEPEST_SKIMMED).build();
    JsonFactory lenient = JsonFactory.builder().streamReadConstraints(roomy).build();
    try (JsonParser parser = lenient.createParser(ObjectReadContext.empty(), utf8)) {
      JsonNode found = null;
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        JsonToken value = parser.nextToken();
        if (name.equals(key) && value == JsonToken.VALUE_STRING) {
          found = JsonNodeFactory.instance.stringNode(parser.getString());
        } else if (name.equals(key) && value.isNumeric()) {
          found = JsonNodeFactory.instance.numberNode(parser.getDecimalValue());
        }
        parser.skipChildren();
      }
      return found;
    } catch (JacksonException | NumberFormatException malformed) {
      return null;
    }
  }

  public static byte[] write(JsonNode json) {
    return MAPPER.writeValueAsBytes(json);
  }

  /** Writes for a stream in which a line break ends a message. */
  public static byte[] writeLine(JsonNode json) {
    return JsonText.onOneLine(write(json));
  }
}
