package dev.sluice.launcher.batch.input;

import java.text.Normalizer;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The text of cells and of their columns' names. */
public final class Text {
  private Text() {}

  /** Returns what two names of one column have in common. */
  public static String key(String name) {
    return Normalizer.normalize(trim(name), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  /** Returns a value as a cell holds it: text as it is, nothing for null, and all else as JSON. */
  public static String of(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return "";
    }
    return value.isContainer() || value.isPojo() ? value.toString() : value.asString();
  }

  /** Like {@link String#strip}, which leaves no-break spaces. */
  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char character) {
    return Character.isWhitespace(character) || Character.isSpaceChar(character);
  }
}
