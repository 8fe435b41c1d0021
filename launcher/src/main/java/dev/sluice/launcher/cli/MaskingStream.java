package dev.sluice.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Passes UTF-8 text on with secrets masked.
 *
 * <p>Text waits until a write ends a line, so a secret that is printed in pieces, or that spans
 * lines, is still seen whole.
 */
final class MaskingStream extends OutputStream {
  private static final int MOST_PENDING_BYTES = 1 << 20;

  private final PrintStream target;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private UnaryOperator<String> mask = UnaryOperator.identity();
  private boolean holding;

  MaskingStream(PrintStream target) {
    this.target = target;
  }

  /** Keeps text back while the secrets are unknown. Text that is never released is never shown. */
  synchronized void hold() {
    holding = true;
  }

  /** Takes lines out of the text that is being held. */
  synchronized void dropLinesEndingWith(String text) {
    String kept = pending.toString(UTF_8).replaceAll("(?m)^.*" + Pattern.quote(text) + "\\R", "");
    pending.reset();
    pending.writeBytes(kept.getBytes(UTF_8));
  }

  synchronized void release(UnaryOperator<String> newMask) {
    mask = newMask;
    holding = false;
    drain();
  }

  /** Shows a whole text at once, ahead of whatever is pending. */
  synchronized void show(String text) {
    target.print(mask.apply(text));
    target.flush();
  }

  /** Shows what is pending as a line, unless it is being held. */
  synchronized void drain() {
    if (!holding && pending.size() > 0) {
      String text = pending.toString(UTF_8);
      pending.reset();
      show(text.endsWith("\n") ? text : text + System.lineSeparator());
    }
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    if (length == 0 || (holding && pending.size() > MOST_PENDING_BYTES)) {
      return;
    }
    pending.write(bytes, offset, length);
    if (bytes[offset + length - 1] == '\n' || pending.size() > MOST_PENDING_BYTES) {
      drain();
    }
  }
}
