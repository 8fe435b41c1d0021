package dev.sluice.launcher.batch;

import dev.sluice.launcher.batch.input.Header;
import dev.sluice.launcher.batch.input.Row;
import dev.sluice.launcher.batch.input.Rows;
import dev.sluice.launcher.cli.UsageException;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Every {@code count}th row of the input, starting with row {@code number}, counted from 1. */
record Shard(int number, int count) {
  static Shard parse(String text) {
    Matcher parts = Pattern.compile("([1-9]\\d{0,5})/([1-9]\\d{0,5})").matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
      throw new UsageException(
          "--shard %s is not a share of the rows; write 2/4 for the second of four."
              .formatted(text));
    }
    return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** Returns this shard's part of a pass that has just begun. */
  Rows of(Rows all) {
    return new Rows() {
      private long position;

      @Override
      public @Nullable Row next() throws IOException {
        Row row = all.next();
        while (row != null && position++ % count != number - 1) {
          row = all.next();
        }
        return row;
      }

      @Override
      public @Nullable Header header() {
        return all.header();
      }
    };
  }

  long shareOf(long rows) {
    return (rows + count - number) / count;
  }

  @Override
  public String toString() {
    return number + "/" + count;
  }
}
