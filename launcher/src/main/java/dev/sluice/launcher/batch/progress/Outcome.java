package dev.sluice.launcher.batch.progress;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.launcher.cli.JsonText;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.util.RawValue;

/**
 * How a row ended.
 *
 * @param kind {@link #OK}, {@link #UNSURE} or an error code
 * @param json the row's line in JSON Lines output, without its end
 */
@SuppressWarnings("ArrayRecordComponent") // Outcomes are never compared.
public record Outcome(String kind, byte[] json) {
  public static final String OK = "ok";

  /** The row was under way when its run ended, and its tool is not safe to repeat. */
  public static final String UNSURE = "unsure";

  /** It must read back whatever it wrote, with every digit. */
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(1000).build())
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(1000)
                          .maxNameLength(Integer.MAX_VALUE)
                          .maxNumberLength(Integer.MAX_VALUE)
                          .maxStringLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  public static Outcome success(JsonNode input, JsonNode result) {
    return new Outcome(
        OK, JsonText.onOneLine(MAPPER.writeValueAsBytes(with(input).set("result", result))));
  }

  public static Outcome failure(JsonNode input, LLMReadableCheckedException failure) {
    return new Outcome(
        failure.getCode().jsonName(),
        MAPPER.writeValueAsBytes(with(input).setAll(failure.toJson())));
  }

  public static Outcome unsure(JsonNode input) {
    LLMReadableCheckedException failure =
        new LLMReadableCheckedException(
            ErrorCode.CANCELLED,
            "The run was interrupted while this row was in flight, so it may have taken effect; it was not sent again, as the tool is not safe to repeat.");
    return new Outcome(UNSURE, failure(input, failure).json());
  }

  /**
   * Returns {@code input}, and {@code result} or {@code error}, each with its fields. Lists and
   * objects below that go into a cell as they are, so they are not built but kept as raw JSON.
   */
  public JsonNode toFields() {
    try (JsonParser parser = MAPPER.createParser(json)) {
      return read(parser, 2);
    }
  }

  private JsonNode read(JsonParser parser, int levels) {
    JsonToken token = parser.nextToken();
    if (token == JsonToken.START_OBJECT && levels > 0) {
      ObjectNode fields = MAPPER.createObjectNode();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        fields.set(name, read(parser, levels - 1));
      }
      return fields;
    }
    if (!token.isStructStart()) {
      return parser.readValueAsTree();
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    int end = (int) parser.skipChildren().currentLocation().getByteOffset();
    return new POJONode(new RawValue(new String(json, start, end - start, UTF_8)));
  }

  private static ObjectNode with(JsonNode input) {
    return MAPPER.createObjectNode().set("input", input);
  }
}
