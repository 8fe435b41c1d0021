package dev.sluice.core.admission;

/**
 * Lets a bucket whose limits come with its replies grant one request at a time, or one a second,
 * until the first has come. The gate's lock guards the changes.
 */
final class Probe {
  private static final long PATIENCE_MICROS = 1_000_000;

  private volatile boolean answered;
  private long nextAt;

  boolean isAnswered() {
    return answered;
  }

  /** Returns when the next request may go without a word from the last. */
  long nextAt() {
    return nextAt;
  }

  void sent(long now) {
    nextAt = now + PATIENCE_MICROS;
  }

  /** Lets the next request go: for good after a reply, and otherwise as another probe. */
  void ended(boolean replied) {
    if (replied) {
      answered = true;
    }
    nextAt = 0;
  }
}
