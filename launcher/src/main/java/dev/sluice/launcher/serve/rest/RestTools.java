package dev.sluice.launcher.serve.rest;

import dev.sluice.core.ToolInfo;
import dev.sluice.launcher.cli.Catalog;
import dev.sluice.launcher.serve.call.Caller;
import dev.sluice.launcher.serve.call.Calls;
import dev.sluice.launcher.serve.call.Failure;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.launcher.serve.http.Exchange;
import dev.sluice.launcher.serve.http.Refusal;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;
import java.time.Duration;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code GET /tools} and {@code POST /tools/NAME}. */
public final class RestTools {
  private static final int CLIENT_CLOSED_REQUEST = 499;

  private final Calls calls;

  public RestTools(Calls calls) {
    this.calls = calls;
  }

  public JsonNode list(Caller caller) {
    ObjectNode json = Json.object();
    ArrayNode tools = json.putArray("tools");
    calls.toolsFor(caller).forEach(tool -> tools.add(Catalog.summary(tool)));
    return json;
  }

  public void call(Exchange exchange, Caller caller, String name) throws Refusal, IOException {
    exchange.require("POST");
    byte[] body = exchange.body();
    ToolInfo tool = find(caller, name);
    try {
      JsonNode input = body.length == 0 ? Json.object() : Json.read(body);
      Runnable cancel =
          calls.submit(
              caller, tool, input, null, (result, thrown) -> answer(exchange, result, thrown));
      exchange.onDisconnect(cancel);
    } catch (InvalidInputException e) {
      fail(exchange, e);
    }
  }

  private static int statusOf(ErrorCode code) {
    return switch (code) {
      case INVALID_INPUT -> HttpStatus.SC_BAD_REQUEST;
      case NOT_FOUND -> HttpStatus.SC_NOT_FOUND;
      case BUSY, THROTTLED -> HttpStatus.SC_TOO_MANY_REQUESTS;
      case UNAUTHORIZED, UPSTREAM -> HttpStatus.SC_BAD_GATEWAY;
      case TIMEOUT -> HttpStatus.SC_GATEWAY_TIMEOUT;
      case CANCELLED -> CLIENT_CLOSED_REQUEST;
      case INTERNAL -> HttpStatus.SC_INTERNAL_SERVER_ERROR;
    };
  }

  private ToolInfo find(Caller caller, String name) throws Refusal {
    try {
      return calls.tool(caller, name);
    } catch (LLMReadableCheckedException e) {
      int status = caller.mayUse(name) ? HttpStatus.SC_NOT_FOUND : HttpStatus.SC_FORBIDDEN;
      throw new Refusal(status, e.getCode(), e.getMessage());
    }
  }

  private static void answer(Exchange exchange, JsonNode result, @Nullable Throwable thrown) {
    if (thrown != null) {
      fail(exchange, Failure.of(thrown));
      return;
    }
    try {
      exchange.reply(HttpStatus.SC_OK, result);
    } catch (RuntimeException | Error unwritable) {
      fail(exchange, Failure.of(unwritable));
    }
  }

  private static void fail(Exchange exchange, LLMReadableCheckedException failure) {
    int status = statusOf(failure.getCode());
    if (status == HttpStatus.SC_TOO_MANY_REQUESTS) {
      long millis = failure.getRetryAfter().orElse(Duration.ZERO).toMillis();
      exchange.with("Retry-After", Math.max(1, Math.ceilDiv(millis, 1000)));
    }
    exchange.reply(status, failure.toJson());
  }
}
