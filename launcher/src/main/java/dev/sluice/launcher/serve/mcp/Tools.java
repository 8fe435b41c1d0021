package dev.sluice.launcher.serve.mcp;

import dev.sluice.core.ToolInfo;
import dev.sluice.launcher.serve.call.CallRules;
import dev.sluice.launcher.serve.call.Caller;
import dev.sluice.launcher.serve.call.Calls;
import dev.sluice.launcher.serve.call.Failure;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The two methods that are about tools. */
final class Tools {
  private final Calls calls;
  private final Map<ToolInfo, McpTool> known = new ConcurrentHashMap<>();

  Tools(Calls calls) {
    this.calls = calls;
  }

  CallRules rules() {
    return calls.rules();
  }

  /** Lets go of tools that may have been unloaded. */
  void forget() {
    known.clear();
  }

  void list(Pending pending, Caller caller) {
    ObjectNode result = Json.object();
    ArrayNode listed = result.putArray("tools");
    calls.toolsFor(caller).forEach(tool -> listed.add(describe(tool).listing()));
    if (pending.request.modern()) {
      result.put("ttlMs", 0).put("cacheScope", caller.verified() ? "private" : "public");
    }
    pending.answer(result);
  }

  void call(Pending pending, Caller caller) throws RpcException {
    Request request = pending.request;
    String name = request.params().path("name").stringValue(null);
    JsonNode given = request.params().path("arguments");
    JsonNode arguments = given.isMissingNode() || given.isNull() ? Json.object() : given;
    if (name == null || !arguments.isObject()) {
      throw RpcException.invalidParams("A call needs a name, and its arguments as an object.");
    }
    McpTool tool = find(caller, name);
    if (request.modern()) {
      pending.channel.verify(tool, arguments);
      tool.require(request.meta().path(Meta.CAPABILITIES));
    }
    Runnable cancel =
        calls.submit(
            caller,
            tool.info(),
            arguments,
            ProgressNotices.of(pending, calls.platform()),
            (result, thrown) -> pending.attempt(() -> answer(pending, tool, result, thrown)));
    pending.ended().thenRun(cancel);
  }

  private void answer(Pending pending, McpTool tool, JsonNode result, @Nullable Throwable thrown) {
    if (thrown != null) {
      pending.answer(Results.of(Failure.of(thrown)));
    } else if (tool.promisesObject() && !result.isObject()) {
      // Clients throw at a result that is neither a failure nor what the output schema says.
      pending.answer(
          Results.of(
              new LLMReadableCheckedException(
                  ErrorCode.INTERNAL,
                  "The tool ran, but did not return the object that its output schema promises; report this to its author.")));
    } else {
      pending.answer(Results.of(result, pending.request.modern(), rules().maxResult()));
    }
  }

  private McpTool find(Caller caller, String name) throws RpcException {
    try {
      return describe(calls.tool(caller, name));
    } catch (LLMReadableCheckedException unknown) {
      throw RpcException.invalidParams(unknown.getMessage());
    }
  }

  private McpTool describe(ToolInfo tool) {
    return known.computeIfAbsent(tool, McpTool::of);
  }
}
