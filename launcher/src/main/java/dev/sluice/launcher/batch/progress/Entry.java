package dev.sluice.launcher.batch.progress;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One line of the progress file: {@code CHECKSUM KIND ROW BODY}.
 *
 * @param row counted from 0; also 0 in a line that is about no row
 * @param line all of it, with its end
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
record Entry(String kind, long row, byte[] line, int bodyStart) {
  static final int CHECKSUM_LENGTH = 8;

  static Entry of(String kind, long row) {
    return of(kind, row, new byte[0]);
  }

  static Entry of(String kind, long row, byte[] body) {
    byte[] head = (" " + kind + " " + row + " ").getBytes(US_ASCII);
    int bodyStart = CHECKSUM_LENGTH + head.length;
    ByteBuffer line = ByteBuffer.allocate(bodyStart + body.length + 1);
    line.position(CHECKSUM_LENGTH).put(head).put(body).put((byte) '\n');
    String checksum = checksum(line.array(), CHECKSUM_LENGTH + 1, line.capacity());
    return new Entry(kind, row, line.put(0, checksum.getBytes(US_ASCII)).array(), bodyStart);
  }

  /** Returns the entry on a line, or null if the line is damaged. */
  static @Nullable Entry parse(byte[] line) {
    int start = CHECKSUM_LENGTH + 1;
    if (line.length <= start
        || !checksum(line, start, line.length).equals(text(line, 0, CHECKSUM_LENGTH))) {
      return null;
    }
    int afterKind = spaceFrom(line, start);
    int afterRow = spaceFrom(line, afterKind + 1);
    long row = Long.parseLong(text(line, afterKind + 1, afterRow));
    return new Entry(text(line, start, afterKind), row, line, afterRow + 1);
  }

  static String checksum(byte[] bytes, int start, int end) {
    CRC32 crc = new CRC32();
    crc.update(bytes, start, end - start);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  byte[] body() {
    return Arrays.copyOfRange(line, bodyStart, line.length - 1);
  }

  private static int spaceFrom(byte[] line, int start) {
    int at = start;
    while (line[at] != ' ') {
      at++;
    }
    return at;
  }

  private static String text(byte[] line, int start, int end) {
    return new String(line, start, end - start, US_ASCII);
  }
}
