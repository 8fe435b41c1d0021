package dev.sluice.launcher.batch.progress;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads lines of bytes by their offset, from a file that only grows. */
final class LineReader {
  private static final int BLOCK = 16_384;

  private final FileChannel file;

  /** The file from {@link #windowStart} on, up to the buffer's position. */
  private ByteBuffer window = ByteBuffer.allocate(BLOCK);

  private long windowStart;

  LineReader(FileChannel file) {
    this.file = file;
  }

  /** Returns the line at an offset with its line end, or null if it has none. */
  byte @Nullable [] lineAt(long offset) throws IOException {
    if (offset < windowStart || offset > windowStart + window.position()) {
      moveTo(offset);
    }
    long searched = offset;
    do {
      int end = lineEndFrom((int) (searched - windowStart));
      if (end >= 0) {
        return Arrays.copyOfRange(window.array(), (int) (offset - windowStart), end + 1);
      }
      searched = Math.max(searched, windowStart + window.position());
    } while (readOn(offset));
    return null;
  }

  private int lineEndFrom(int start) {
    byte[] bytes = window.array();
    int filled = window.position();
    for (int at = start; at < filled; at++) {
      if (bytes[at] == '\n') {
        return at;
      }
    }
    return -1;
  }

  /** Rows end in nearly their own order, so the next line may well lie a little before this. */
  private void moveTo(long offset) {
    windowStart = Math.max(0, offset - BLOCK / 4);
    window.clear();
  }

  /**
   * Adds to the window as much again as it holds of a line, and returns false at the file's end.
   */
  private boolean readOn(long offset) throws IOException {
    if (offset - windowStart > BLOCK) {
      window.flip().position((int) (offset - windowStart)).compact();
      windowStart = offset;
    }
    int limit = window.position() + Math.max(BLOCK, window.position());
    if (limit > window.capacity()) {
      window = ByteBuffer.allocate(limit).put(window.flip());
    }
    return file.read(window.limit(limit), windowStart + window.position()) > 0;
  }
}
