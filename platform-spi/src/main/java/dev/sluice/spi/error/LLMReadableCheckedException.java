package dev.sluice.spi.error;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A failure whose message tells a model what happened, and whether to change the input, wait or
 * give up.
 */
public class LLMReadableCheckedException extends Exception {
  private final ErrorCode code;

  /** Creates an {@code internal} failure. */
  public LLMReadableCheckedException(String message) {
    this(ErrorCode.INTERNAL, message, null);
  }

  /** Creates an {@code internal} failure with its cause. */
  public LLMReadableCheckedException(String message, @Nullable Throwable cause) {
    this(ErrorCode.INTERNAL, message, cause);
  }

  /** Creates a failure of the given kind. */
  public LLMReadableCheckedException(ErrorCode code, String message) {
    this(code, message, null);
  }

  /** Creates a failure of the given kind with its cause. */
  public LLMReadableCheckedException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Returns the kind of failure. */
  public final ErrorCode getCode() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Returns whether the same call may succeed later. */
  public boolean isRetryable() {
    return code == ErrorCode.BUSY || code == ErrorCode.THROTTLED || code == ErrorCode.TIMEOUT;
  }

  /**
   * Returns whether the service asked us to slow down. From {@code classify}, that slows its
   * limits.
   */
  public boolean isRateLimit() {
    return code == ErrorCode.THROTTLED;
  }

  /** Returns how long to wait before trying again, where that is known. */
  public Optional<Duration> getRetryAfter() {
    return Optional.empty();
  }

  /** Returns the service concerned, or null if there is none. */
  public @Nullable String getService() {
    return null;
  }

  /** Returns the path that was requested, without its query, or null if there is none. */
  public @Nullable String getEndpoint() {
    return null;
  }

  /** Returns the form that every front door uses: {@code {"error": {"code", "message", …}}}. */
  public ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ObjectNode error = json.putObject("error");
    error.put("code", code.jsonName()).put("message", getMessage()).put("retryable", isRetryable());
    Optional.ofNullable(getService()).ifPresent(service -> error.put("service", service));
    Optional.ofNullable(getEndpoint()).ifPresent(endpoint -> error.put("endpoint", endpoint));
    getRetryAfter().ifPresent(wait -> error.put("retryAfterMs", millis(wait)));
    return json;
  }

  /** Returns the advice to wait, in whole seconds that are never too few. */
  protected static String retryIn(@Nullable Duration wait) {
    return wait == null
        ? "wait a little and retry"
        : "retry in " + Math.ceilDiv(millis(wait), 1000) + " s";
  }

  /** A wait worked out from a service's headers may be in the past, or overflow. */
  private static long millis(Duration wait) {
    return Math.max(0, TimeUnit.MILLISECONDS.convert(wait));
  }
}
