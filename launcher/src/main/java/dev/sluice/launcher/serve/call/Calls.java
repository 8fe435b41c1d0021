package dev.sluice.launcher.serve.call;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Platform;
import dev.sluice.core.ToolInfo;
import dev.sluice.core.Wait;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/**
 * The one way from a front door to the platform: it checks what a caller may use, and keeps the
 * record. A single thread looks at all open calls in turn, so no call needs a timer of its own.
 */
public final class Calls implements AutoCloseable {
  private static final long LOOK_NANOS = Duration.ofMillis(100).toNanos();

  /** Rest for this many times as long as a round took, so that a long queue costs little. */
  private static final int REST = 20;

  /** Hears how a call is getting on. Its methods must not block. */
  public interface Follower {
    void waiting(Wait wait);

    void progressed(CallOptions.Progress progress);
  }

  private final Platform platform;
  private final CallRules rules;
  private final @Nullable CallLog log;
  private final CallCounts counts = new CallCounts();
  private final Map<OpenCall, Call> open = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private Calls(Platform platform, CallRules rules, @Nullable CallLog log) {
    this.platform = platform;
    this.rules = rules;
    this.log = log;
  }

  public static Calls start(Platform platform, CallRules rules, @Nullable CallLog log) {
    Calls calls = new Calls(platform, rules, log);
    Rounds.repeatUntil(() -> calls.closed, "sluice-waits", calls::lookAtOpenCalls);
    return calls;
  }

  public Platform platform() {
    return platform;
  }

  public CallRules rules() {
    return rules;
  }

  public CallCounts counts() {
    return counts;
  }

  public List<OpenCall> open() {
    return List.copyOf(open.keySet());
  }

  public List<ToolInfo> toolsFor(Caller caller) {
    return platform.tools().stream().filter(tool -> caller.mayUse(tool.name())).toList();
  }

  /** Finds a tool. A caller who may not use it does not learn whether it exists. */
  public ToolInfo tool(Caller caller, String name) throws LLMReadableCheckedException {
    if (!caller.mayUse(name)) {
      throw new LLMReadableCheckedException(
          ErrorCode.UNAUTHORIZED,
          "This token does not allow that tool; use one that is listed, or ask the operator.");
    }
    return platform.tool(name);
  }

  /**
   * Starts a call of a tool that {@link #tool} gave, and returns what cancels it.
   *
   * @param onEnd takes the result or the failure once the call is on record, and may block
   */
  public Runnable submit(
      Caller caller,
      ToolInfo tool,
      JsonNode input,
      @Nullable Follower follower,
      BiConsumer<JsonNode, @Nullable Throwable> onEnd) {
    OpenCall entry = new OpenCall(caller.name(), tool.name(), follower);
    CallOptions options =
        CallOptions.interactive(caller.name())
            .withMaxWait(rules.maxWait())
            .withOnStart(entry::admitted);
    Call call =
        platform.submit(
            tool.name(),
            input,
            follower == null ? options : options.withProgress(follower::progressed));
    open.put(entry, call);
    call.handle(
        (result, thrown) -> {
          // A call that waited long is in the old generation. Even as garbage it would keep its
          // result from being collected with the young, so it lets go of it.
          call.obtrudeValue(NullNode.getInstance());
          ended(entry, thrown);
          onEnd.accept(result, thrown);
          return true;
        });
    return () -> call.cancel(true);
  }

  @Override
  public void close() {
    closed = true;
    if (log != null) {
      log.close();
    }
  }

  private void ended(OpenCall call, @Nullable Throwable thrown) {
    long nanos = System.nanoTime() - call.started;
    String outcome = thrown == null ? "ok" : Failure.of(thrown).getCode().jsonName();
    counts.add(call.tool(), outcome, nanos);
    if (log != null) {
      log.add(call, outcome, nanos);
    }
    open.remove(call);
  }

  private void lookAtOpenCalls() {
    long now = System.nanoTime();
    open.forEach(
        (entry, call) -> {
          if (now - entry.started >= LOOK_NANOS / 2) {
            entry.saw(call.waiting().orElse(null), counts);
          }
        });
    LockSupport.parkNanos(
        Math.clamp((System.nanoTime() - now) * REST, LOOK_NANOS, LOOK_NANOS * REST));
  }
}
