package dev.sluice.launcher.batch.progress;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Tells an output that Sluice wrote from one that somebody has edited or replaced. The checksum of
 * each line goes into the progress file before the line goes into the output.
 */
public final class Seal {
  static final String START = "output";
  static final String LINES = "lines";

  /** Enough to know an output by, when even its first line is torn. */
  private static final int OPENING_BYTES = 32;

  private final Journal journal;
  private long startOffset;

  /** What an output turns out to be. */
  public enum State {
    /** Exactly what was written. */
    WHOLE,
    /** What was written, up to a missing or torn end. */
    TORN,
    FOREIGN
  }

  Seal(Journal journal) {
    this.journal = journal;
  }

  /**
   * Records whole lines that are about to be written.
   *
   * @param first whether they go into an empty file
   */
  public void announce(byte[] lines, boolean first) throws IOException {
    if (first) {
      String opening = HexFormat.of().formatHex(lines, 0, Math.min(lines.length, OPENING_BYTES));
      startOffset = journal.append(Entry.of(START, 0, opening.getBytes(US_ASCII)));
    }
    StringBuilder checksums = new StringBuilder();
    int start = 0;
    for (int end = 1; end <= lines.length; end++) {
      if (lines[end - 1] == '\n') {
        checksums.append(Entry.checksum(lines, start, end));
        start = end;
      }
    }
    journal.append(Entry.of(LINES, 0, checksums.toString().getBytes(US_ASCII)));
  }

  public State inspect(FileChannel output) throws IOException {
    if (output.size() == 0) {
      return State.TORN;
    }
    if (startOffset == 0 || !opensAsAnnounced(output)) {
      return State.FOREIGN;
    }
    Comparison comparison = new Comparison(new LineReader(output));
    journal.visitFrom(startOffset, comparison);
    if (comparison.state != State.WHOLE || comparison.position == output.size()) {
      return comparison.state;
    }
    return comparison.output.lineAt(comparison.position) == null ? State.TORN : State.FOREIGN;
  }

  /** Takes note of an earlier run's {@link #START}. */
  void startedAt(long offset) {
    startOffset = offset;
  }

  private boolean opensAsAnnounced(FileChannel output) throws IOException {
    byte[] announced =
        HexFormat.of().parseHex(new String(journal.read(startOffset).body(), US_ASCII));
    ByteBuffer found = ByteBuffer.allocate(announced.length);
    int length = output.read(found, 0);
    return Arrays.equals(announced, 0, length, found.array(), 0, length);
  }

  private static final class Comparison implements Journal.Visitor {
    final LineReader output;
    long position;
    State state = State.WHOLE;

    Comparison(LineReader output) {
      this.output = output;
    }

    @Override
    public void visit(Entry entry, long offset) throws IOException {
      String checksums = entry.kind().equals(LINES) ? new String(entry.body(), US_ASCII) : "";
      for (int at = 0;
          at < checksums.length() && state == State.WHOLE;
          at += Entry.CHECKSUM_LENGTH) {
        byte[] line = output.lineAt(position);
        if (line == null) {
          state = State.TORN;
        } else if (checksums.startsWith(Entry.checksum(line, 0, line.length), at)) {
          position += line.length;
        } else {
          state = State.FOREIGN;
        }
      }
    }
  }
}
