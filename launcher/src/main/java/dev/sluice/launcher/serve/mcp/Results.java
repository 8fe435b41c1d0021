package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.cli.Moment;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.spi.Content;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts the end of a call into words for a model. */
final class Results {
  private static final int LONGEST_MESSAGE = 10_000;

  private Results() {}

  /** A result that is too large is refused whole: a cut one would break its schema, or mislead. */
  static ObjectNode of(JsonNode result, boolean modern, long limit) {
    byte[] json = Json.write(result);
    if (json.length > limit) {
      return of(
          new InvalidInputException(
              "The tool ran, but its result of %s bytes is over the limit of %s (serve.max-result); ask for less at a time."
                  .formatted(json.length, limit)));
    }
    Optional<JsonNode> parts = Content.partsOf(result);
    if (parts.isPresent()) {
      return Json.object().set("content", parts.get());
    }
    ObjectNode answer = text(result.isString() ? result : Written.asText(json));
    return result.isObject() || (modern && result.isArray())
        ? answer.set("structuredContent", Written.asIs(json))
        : answer;
  }

  /** The failure stands in the text, since clients check structured content against the schema. */
  static ObjectNode of(LLMReadableCheckedException failure) {
    ObjectNode json = failure.toJson();
    ObjectNode error = json.withObjectProperty("error").put("advice", advice(failure));
    error.put("message", shortened(error.path("message").stringValue("")));
    return text(Written.asText(Json.write(json))).put("isError", true);
  }

  private static String shortened(String message) {
    int length = message.codePointCount(0, message.length());
    return length <= LONGEST_MESSAGE
        ? message
        : message.substring(0, message.offsetByCodePoints(0, LONGEST_MESSAGE))
            + "… (cut from %s characters)".formatted(length);
  }

  private static String advice(LLMReadableCheckedException failure) {
    ErrorCode code = failure.getCode();
    if (failure.isRetryable() || code == ErrorCode.CANCELLED) {
      String wait = failure.getRetryAfter().map(Moment::length).orElse("a little");
      return "Wait " + wait + ", then retry if the call is safe to repeat.";
    }
    return code == ErrorCode.INVALID_INPUT || code == ErrorCode.NOT_FOUND
        ? "Change the input; the same call will fail again."
        : "Give up on this call and tell the user; retrying will not help.";
  }

  private static ObjectNode text(JsonNode text) {
    ObjectNode result = Json.object();
    result.putArray("content").addObject().put("type", "text").set("text", text);
    return result;
  }
}
