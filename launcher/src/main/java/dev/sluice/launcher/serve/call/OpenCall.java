package dev.sluice.launcher.serve.call;

import dev.sluice.core.Wait;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call that has not been answered. Its wait for admission is measured; any other wait is sampled,
 * by taking a call that waits now to have waited since the last look.
 */
public final class OpenCall {
  final long started = System.nanoTime();

  private final String caller;
  private final String tool;
  private final Calls.@Nullable Follower follower;
  private long lastLook = started;
  private long waitedNanos;
  private @Nullable Wait waiting;

  OpenCall(String caller, String tool, Calls.@Nullable Follower follower) {
    this.caller = caller;
    this.tool = tool;
    this.follower = follower;
  }

  public String caller() {
    return caller;
  }

  public String tool() {
    return tool;
  }

  /** Returns what it waited for at the last look. */
  public synchronized Optional<Wait> waiting() {
    return Optional.ofNullable(waiting);
  }

  public synchronized long waitedNanos() {
    return waitedNanos;
  }

  synchronized void admitted() {
    lastLook = System.nanoTime();
    waitedNanos = lastLook - started;
    waiting = null;
  }

  void saw(@Nullable Wait wait, CallCounts counts) {
    long elapsed = note(wait);
    if (wait == null) {
      return;
    }
    String service = wait.service();
    if (service != null) {
      counts.waited(service, elapsed);
    }
    if (follower != null) {
      follower.waiting(wait);
    }
  }

  private synchronized long note(@Nullable Wait wait) {
    long elapsed = System.nanoTime() - lastLook;
    lastLook += elapsed;
    waitedNanos += wait == null ? 0 : elapsed;
    waiting = wait;
    return elapsed;
  }
}
