package dev.sluice.launcher.serve.mcp;

import dev.sluice.core.Platform;
import dev.sluice.launcher.serve.call.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A message that wants an answer.
 *
 * @param params a missing node if there are none
 * @param modern whether it follows the modern revision
 */
record Request(JsonNode id, String method, JsonNode params, boolean modern) {
  private static final int LONGEST_NAME = 40;

  static ObjectNode serverInfo() {
    return Json.object().put("name", "sluice").put("version", Platform.version());
  }

  JsonNode meta() {
    return params.path("_meta");
  }

  /** Returns what the client calls itself, where this request says so. */
  String clientName() {
    JsonNode client = modern ? meta().path(Meta.CLIENT) : params.path("clientInfo");
    String name = client.path("name").stringValue("mcp");
    return name.substring(0, Math.min(name.length(), LONGEST_NAME));
  }

  /** Returns the message that answers this request. */
  ObjectNode answer(ObjectNode result) {
    if (modern) {
      result
          .put("resultType", "complete")
          .withObjectProperty("_meta")
          .set(Meta.SERVER, serverInfo());
    }
    return Messages.envelope().set("id", id).set("result", result);
  }
}
