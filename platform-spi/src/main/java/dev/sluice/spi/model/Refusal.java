package dev.sluice.spi.model;

import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hc.core5.http.HttpStatus;
import tools.jackson.databind.node.ObjectNode;

/** A provider's refusal that means something else than its status usually does. */
final class Refusal extends LLMReadableCheckedException {
  private final Source source;
  private final boolean passing;
  private final Optional<Duration> retryAfter;

  record Source(String service, String endpoint, int status) {}

  private Refusal(
      ErrorCode code, Source source, String meaning, boolean passing, Optional<Duration> wait) {
    super(
        code,
        "%s answered %s at %s: %s."
            .formatted(source.service(), source.status(), source.endpoint(), meaning));
    this.source = source;
    this.passing = passing;
    this.retryAfter = wait;
  }

  /** It is not {@code throttled}, since that code tells every caller to come back soon. */
  static Refusal quotaSpent(Source source) {
    return new Refusal(
        ErrorCode.UPSTREAM,
        source,
        "the account's quota or spend limit is used up; retrying will not help until the operator raises it or adds credit",
        false,
        Optional.empty());
  }

  static Refusal forGood(Source source) {
    return new Refusal(
        ErrorCode.UPSTREAM, source, "it says that retrying will not help", false, Optional.empty());
  }

  static Refusal slowDown(Source source, Optional<Duration> wait) {
    boolean throttled = source.status() == HttpStatus.SC_TOO_MANY_REQUESTS;
    return new Refusal(
        throttled ? ErrorCode.THROTTLED : ErrorCode.UPSTREAM,
        source,
        (throttled ? "it is limiting the rate of calls" : "it is overloaded")
            + "; "
            + retryIn(wait.orElse(null)),
        true,
        wait);
  }

  @Override
  public boolean isRetryable() {
    return passing;
  }

  @Override
  public boolean isRateLimit() {
    return passing;
  }

  @Override
  public Optional<Duration> getRetryAfter() {
    return retryAfter;
  }

  @Override
  public String getService() {
    return source.service();
  }

  @Override
  public String getEndpoint() {
    return source.endpoint();
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = super.toJson();
    json.withObjectProperty("error").put("status", source.status());
    return json;
  }
}
