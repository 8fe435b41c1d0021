package dev.sluice.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.Platform;
import dev.sluice.core.PluginInfo;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.ZoneId;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/**
 * The program's two outputs, in UTF-8 under any locale. Stdout takes results alone. Stderr takes
 * all else, with secrets masked. Ctrl-C arrives here too.
 */
public final class Terminal {
  private static final int LAST_WORDS_SECONDS = 2;

  private final OutputStream stdout = new FileOutputStream(FileDescriptor.out);
  private final PrintWriter out = new PrintWriter(stdout, true, UTF_8);
  private final MaskingStream stderr =
      new MaskingStream(new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8));

  private final CountDownLatch finished = new CountDownLatch(1);

  private Terminal() {}

  /** Takes both outputs, and turns {@code System.out} and {@code System.err} into masked stderr. */
  public static Terminal takeOver() {
    Terminal terminal = new Terminal();
    PrintStream everythingElse = new PrintStream(terminal.stderr, false, UTF_8);
    System.setOut(everythingElse);
    System.setErr(everythingElse);
    return terminal;
  }

  /** Builds a platform and masks its secrets, also in what plugins print while they load. */
  public Platform start(Platform.Builder builder) {
    return start(builder, false);
  }

  /**
   * Builds a platform as {@link #start(Platform.Builder)} does.
   *
   * @param showsProblems whether the command shows each plugin's problem, so that the log need not
   */
  Platform start(Platform.Builder builder, boolean showsProblems) {
    stderr.hold();
    Platform platform = builder.build();
    for (PluginInfo plugin : platform.plugins()) {
      if (showsProblems && plugin.problem() != null) {
        stderr.dropLinesEndingWith(plugin.problem());
      }
    }
    stderr.release(platform::redact);
    return platform;
  }

  /** Returns stdout for text. It is flushed after each line. */
  public PrintWriter out() {
    return out;
  }

  /** Returns stdout for bytes, unbuffered. */
  public OutputStream stdout() {
    return stdout;
  }

  /** Prints a result: indented for a person, on one line for a program. */
  public void print(JsonNode result) {
    out.println(printsToScreen() ? result.toPrettyString() : result);
  }

  /** Writes a sentence to stderr under the program's name. */
  public void say(String sentence) {
    show("sluice: " + sentence + System.lineSeparator());
  }

  /** Writes to stderr at once, with no line end. */
  public void show(String text) {
    stderr.show(text);
  }

  /** Returns whether stdout is a screen. */
  public boolean printsToScreen() {
    return Boolean.getBoolean("sluice.terminal.out");
  }

  /** Returns whether stderr is a screen, on which a line can be drawn again. */
  public boolean canRedraw() {
    return Boolean.getBoolean("sluice.terminal.err");
  }

  /** Returns the clock in the time zone of whoever reads the output. */
  public Clock clock() {
    return Clock.system(ZoneId.systemDefault());
  }

  /** Has an action run on Ctrl-C or SIGTERM. The command then gets a moment to say how it ended. */
  public void onStop(Runnable action) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(action), "sluice-stop"));
  }

  /** Notes that the command has said everything, and shows a line that a plugin left open. */
  void finish() {
    stderr.drain();
    finished.countDown();
  }

  private void stop(Runnable action) {
    if (finished.getCount() > 0) {
      action.run();
      try {
        finished.await(LAST_WORDS_SECONDS, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
