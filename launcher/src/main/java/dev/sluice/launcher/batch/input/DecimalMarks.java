package dev.sluice.launcher.batch.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers with a decimal point or comma. In {@code 1,234} and {@code 1.234} the mark might
 * set off thousands instead, so there the file's other numbers decide.
 */
final class DecimalMarks {
  private static final Pattern MARKED = Pattern.compile("[+-]?\\d*([.,])\\d+([eE][+-]?\\d+)?");
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  private boolean sawPoint;
  private boolean sawComma;

  /**
   * Returns the text with a point for its decimal mark, or null if it could be two numbers.
   *
   * @param whole whether the field takes whole numbers alone
   * @param commaIsUsual whether the file has semicolons, as it does where commas mark decimals
   */
  @Nullable String withPoint(String text, boolean whole, boolean commaIsUsual) {
    Matcher number = MARKED.matcher(text);
    if (!number.matches()) {
      return text;
    }
    boolean comma = number.group(1).equals(",");
    if (!AMBIGUOUS.matcher(text).matches()) {
      sawComma |= comma;
      sawPoint |= !comma;
    } else if (whole || (comma ? sawPoint || !(sawComma || commaIsUsual) : sawComma)) {
      return null;
    }
    return text.replace(',', '.');
  }

  /** Returns whether a text's comma may be part of a number, as against between two. */
  static boolean mayBeOneNumber(String text, boolean commaIsUsual) {
    return text.contains(",") && (commaIsUsual ? MARKED : AMBIGUOUS).matcher(text).matches();
  }
}
