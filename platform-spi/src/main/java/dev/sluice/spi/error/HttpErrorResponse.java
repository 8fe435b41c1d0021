package dev.sluice.spi.error;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The service answered with a status of 300 or more. */
public abstract class HttpErrorResponse extends LLMReadableCheckedException {
  private final int status;
  private final Answer answer;

  /**
   * What the service said.
   *
   * @param service the service's name
   * @param endpoint the requested path; any origin and query are removed
   * @param body the whole body
   * @param quote the part of the body that is fit for the message, or empty
   * @param retryAfter the pause that the service asked for, if any
   */
  public record Answer(
      String service, String endpoint, String body, String quote, @Nullable Duration retryAfter) {
    /** Removes all but the path from the endpoint. */
    public Answer {
      endpoint = Endpoints.pathOf(endpoint);
    }
  }

  HttpErrorResponse(int status, Answer answer) {
    super(codeOf(status), describe(status, answer));
    this.status = status;
    this.answer = answer;
  }

  /** Returns the subclass that stands for the status. */
  public static HttpErrorResponse of(int status, Answer answer) {
    return switch (status) {
      case 400 -> new Http400Exception(answer);
      case 401 -> new Http401Exception(answer);
      case 403 -> new Http403Exception(answer);
      case 404 -> new Http404Exception(answer);
      case 413 -> new Http413Exception(answer);
      case 422 -> new Http422Exception(answer);
      case 429 -> new Http429Exception(answer);
      case 500 -> new Http500Exception(answer);
      case 502 -> new Http502Exception(answer);
      case 503 -> new Http503Exception(answer);
      default -> new HttpUnmappedStatusException(status, answer);
    };
  }

  /** Returns the HTTP status. */
  public int getStatus() {
    return status;
  }

  /** Returns the service's answer, with any secret from the settings masked. */
  public String getBody() {
    return answer.body();
  }

  @Override
  public String getService() {
    return answer.service();
  }

  @Override
  public String getEndpoint() {
    return answer.endpoint();
  }

  @Override
  public Optional<Duration> getRetryAfter() {
    return Optional.ofNullable(answer.retryAfter());
  }

  @Override
  public boolean isRetryable() {
    return isPassing(status);
  }

  @Override
  public boolean isRateLimit() {
    return status == 429 || status == 503;
  }

  @Override
  public ObjectNode toJson() {
    ObjectNode json = super.toJson();
    json.withObjectProperty("error").put("status", status);
    return json;
  }

  private static boolean isPassing(int status) {
    return status == 408 || status == 429 || (status >= 500 && status != 501 && status != 505);
  }

  private static ErrorCode codeOf(int status) {
    return switch (status) {
      case 400, 413, 422 -> ErrorCode.INVALID_INPUT;
      case 401, 403 -> ErrorCode.UNAUTHORIZED;
      case 404 -> ErrorCode.NOT_FOUND;
      case 429 -> ErrorCode.THROTTLED;
      default -> ErrorCode.UPSTREAM;
    };
  }

  private static String describe(int status, Answer answer) {
    String advice =
        switch (codeOf(status)) {
          case INVALID_INPUT -> "change the input";
          case UNAUTHORIZED -> "the operator must check the credentials or the access rights";
          case NOT_FOUND -> "check the input and the service's base URL";
          default -> isPassing(status) ? retryIn(answer.retryAfter()) : "retrying will not help";
        };
    String quote = answer.quote().isEmpty() ? "" : " (" + answer.quote() + ")";
    return "%s answered %s at %s%s; %s."
        .formatted(answer.service(), status, answer.endpoint(), quote, advice);
  }
}
