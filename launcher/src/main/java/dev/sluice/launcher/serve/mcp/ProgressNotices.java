package dev.sluice.launcher.serve.mcp;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Platform;
import dev.sluice.core.Wait;
import dev.sluice.launcher.cli.Moment;
import dev.sluice.launcher.serve.call.Calls;
import dev.sluice.launcher.serve.call.Json;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells a client of a call's place in the queue, and of what the tool reports. The protocol wants
 * every figure higher than the last, so a notice without an advance adds a negligible one.
 */
final class ProgressNotices implements Calls.Follower {
  private static final double NEGLIGIBLE = 1e-6;
  private static final long QUIET_NANOS = Duration.ofSeconds(1).toNanos();

  private final Pending pending;
  private final JsonNode token;
  private final Platform platform;
  private double told = -NEGLIGIBLE;
  private long quietUntil = System.nanoTime();

  private ProgressNotices(Pending pending, JsonNode token, Platform platform) {
    this.pending = pending;
    this.token = token;
    this.platform = platform;
  }

  /** Returns null unless the client asked for progress. */
  static @Nullable ProgressNotices of(Pending pending, Platform platform) {
    JsonNode token = pending.request.meta().path("progressToken");
    return token.isString() || token.isNumber()
        ? new ProgressNotices(pending, token, platform)
        : null;
  }

  @Override
  public synchronized void waiting(Wait wait) {
    long now = System.nanoTime();
    if (now - quietUntil >= 0) {
      quietUntil = now + QUIET_NANOS;
      String expected = wait.expected().isPositive() ? Moment.length(wait.expected()) : "unknown";
      tell(
          0,
          0,
          "Waiting for %s: position %s in the queue, expected wait %s."
              .formatted(wait.reason(), wait.ahead() + 1, expected));
    }
  }

  @Override
  public synchronized void progressed(CallOptions.Progress progress) {
    tell(progress.done(), progress.total(), progress.message());
  }

  private void tell(double done, double total, String message) {
    told =
        Double.isFinite(done) && done > told
            ? done
            : Math.max(told + NEGLIGIBLE, Math.nextUp(told));
    ObjectNode params = Json.object().set("progressToken", token).put("progress", told);
    if (Double.isFinite(total) && total > 0) {
      params.put("total", Math.max(total, told));
    }
    params.put("message", platform.redact(message));
    pending.inform(Messages.notification("notifications/progress", params));
  }
}
