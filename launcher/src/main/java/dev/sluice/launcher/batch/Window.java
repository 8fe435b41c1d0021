package dev.sluice.launcher.batch;

/**
 * How many rows the platform may have at once: few until one is answered, so that a wrong key costs
 * few requests, and then as many as its queue and the heap have room for.
 */
final class Window {
  private static final int MOST_ROWS = 2048;

  /** Each row may open a connection, whose buffers must leave most of the heap free. */
  private static final int HEAP_FOR_ROW = 512 << 10;

  /** A result is in memory as a reply, as a tree and as a line, and all may arrive together. */
  private static final int HEAP_FOR_RESULT_BYTE = 24;

  private final long heap;
  private int trusted = Suspects.TELLING_STREAK;
  private int queueRoom = MOST_ROWS;
  private long resultBytes;

  Window(long heap) {
    this.heap = heap;
  }

  int size() {
    long heapRoom = heap / (HEAP_FOR_ROW + HEAP_FOR_RESULT_BYTE * resultBytes);
    return Math.clamp(heapRoom, 1, Math.min(trusted, queueRoom));
  }

  void answered(int bytes) {
    trusted = MOST_ROWS;
    // A large result counts at once, and is forgotten over the next few dozen.
    resultBytes = Math.max(bytes, resultBytes - resultBytes / 16);
  }

  void queueWasFullWith(int rows) {
    queueRoom = Math.min(queueRoom, rows);
  }

  /** Returns whether so many rows fill it only because none has been answered yet. */
  boolean isHeldBackAt(int rows) {
    return rows == trusted && trusted < MOST_ROWS;
  }

  void widen() {
    trusted = Math.min(MOST_ROWS, 2 * trusted);
  }
}
