package dev.sluice.launcher.cli;

import dev.sluice.core.Platform;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that works on one platform, which is closed when it ends or Ctrl-C is pressed. */
public abstract class PlatformCommand implements Callable<Integer> {
  protected final Terminal terminal;

  @Mixin PlatformOptions options = new PlatformOptions();

  protected PlatformCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws Exception {
    try (Platform platform = start(options.builder())) {
      terminal.onStop(() -> stop(platform));
      return run(platform);
    }
  }

  /** Builds the platform, which has the user's settings so far. */
  protected Platform start(Platform.Builder builder) {
    return terminal.start(builder);
  }

  /** Does the command's work, and returns the exit code. */
  protected abstract int run(Platform platform) throws Exception;

  /** Makes {@link #run} return early. It is called on another thread, after Ctrl-C or SIGTERM. */
  protected void stop(Platform platform) {
    platform.close();
  }
}
