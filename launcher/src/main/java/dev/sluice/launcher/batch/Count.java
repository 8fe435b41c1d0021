package dev.sluice.launcher.batch;

import java.util.Locale;

/** Writes counts for people, like {@code 50,000 rows}. */
final class Count {
  private Count() {}

  static String of(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String rows(long number) {
    return of(number) + (number == 1 ? " row" : " rows");
  }
}
