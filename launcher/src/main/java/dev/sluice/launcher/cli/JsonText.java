package dev.sluice.launcher.cli;

import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON as text. Reading loses nothing: no digit is rounded and no key may repeat. */
public final class JsonText {
  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  private JsonText() {}

  /**
   * Reads exactly one value.
   *
   * @throws JacksonException for any other text
   */
  public static JsonNode parse(String text) {
    return MAPPER.readValue(text, JsonNode.class);
  }

  /**
   * Blanks the line breaks in written JSON, in place. A tool may pass raw JSON on, with the breaks
   * that its service put between the tokens.
   */
  public static byte[] onOneLine(byte[] utf8) {
    for (int at = 0; at < utf8.length; at++) {
      if (utf8[at] == '\n' || utf8[at] == '\r') {
        utf8[at] = ' ';
      }
    }
    return utf8;
  }

  /** Returns what is wrong with a text, as a phrase. */
  public static String cause(JacksonException failure) {
    // What follows the first bracket or colon of Jackson's message is for programmers.
    return String.valueOf(failure.getOriginalMessage()).split(" \\(|: ", 2)[0];
  }
}
