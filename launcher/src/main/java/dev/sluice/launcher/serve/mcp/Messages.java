package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Starts a message, and tells what kind one is before it is known to be valid. */
final class Messages {
  static final String INITIALIZE = "initialize";

  private Messages() {}

  static ObjectNode envelope() {
    return Json.object().put("jsonrpc", "2.0");
  }

  static ObjectNode notification(String method, ObjectNode params) {
    return envelope().put("method", method).set("params", params);
  }

  /** Returns a message's id if it has a valid one. */
  static @Nullable JsonNode idOf(JsonNode message) {
    JsonNode id = message.path("id");
    return id.isString() || id.isNumber() ? id : null;
  }

  static boolean isHandshake(JsonNode message) {
    return INITIALIZE.equals(message.path("method").stringValue(null));
  }

  /** Takes the revision that the transport announces too, as either may mark a message. */
  static boolean isModern(JsonNode message, @Nullable String announced) {
    return message.path("params").path("_meta").has(Meta.VERSION)
        || (announced != null && !Revisions.LEGACY.contains(announced));
  }

  static boolean wantsReply(JsonNode message) {
    return message.isArray()
        ? message.valueStream().anyMatch(Messages::wantsReply)
        : message.has("id") && message.has("method");
  }
}
