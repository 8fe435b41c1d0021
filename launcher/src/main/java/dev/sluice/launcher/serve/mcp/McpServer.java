package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Caller;
import dev.sluice.launcher.serve.call.Calls;
import dev.sluice.launcher.serve.call.Json;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The protocol, for every revision and both transports. It can shake hands before the plugins have
 * loaded; only requests about tools wait for {@link #open}.
 */
public final class McpServer {
  private static final int LARGEST_BATCH = 1000;
  private static final String INSTRUCTIONS =
      "Call tools freely and in parallel: Sluice queues calls to keep each service's rate limits."
          + " A failure's advice says whether to change the input, wait or give up.";

  final Subscriptions subscriptions = new Subscriptions();
  private final CompletableFuture<Tools> tools = new CompletableFuture<>();

  /** The last request that waits for the tools. Each waits on the one before, to keep the order. */
  private volatile CompletableFuture<Tools> backlog = tools;

  /** Starts to offer the tools. */
  public void open(Calls calls) {
    Tools offered = new Tools(calls);
    calls
        .platform()
        .onToolsChanged(
            () -> {
              offered.forget();
              subscriptions.toolsChanged();
            });
    tools.complete(offered);
  }

  /** Ends the streams that would otherwise stay open for good. */
  public void close() {
    subscriptions.close();
  }

  /** Takes a message or a batch of them. It never waits for a tool, and never throws. */
  void receive(JsonNode message, Caller caller, Session session, Channel channel) {
    if (!message.isArray()) {
      receiveOne(message, caller, session, channel);
    } else if (allowsBatch(session, channel)
        && !message.isEmpty()
        && message.size() <= LARGEST_BATCH) {
      Batch batch = new Batch(channel, message.size());
      message.forEach(each -> receiveOne(each, caller, session, batch));
    } else {
      channel.fail(
          null,
          RpcException.invalidRequest(
              "Only revision %s has batches, of 1 to %s messages; send them one by one."
                  .formatted(Revisions.WITH_BATCHES, LARGEST_BATCH)));
    }
  }

  /** Returns the most bytes in a message, once the settings are known. */
  int awaitMaxBody() {
    return tools.join().rules().maxBody();
  }

  private static boolean allowsBatch(Session session, Channel channel) {
    String announced = channel.revision();
    return Revisions.WITH_BATCHES.equals(announced == null ? session.revision() : announced);
  }

  private void receiveOne(JsonNode message, Caller caller, Session session, Channel channel) {
    JsonNode id = Messages.idOf(message);
    String method = message.path("method").stringValue(null);
    JsonNode params = message.path("params");
    try {
      if (method == null && (message.has("result") || message.has("error"))) {
        channel.drop(); // This server asks nothing, so a response answers nothing.
      } else if (method == null
          || !"2.0".equals(message.path("jsonrpc").stringValue(null))
          || (id == null && message.has("id"))) {
        throw RpcException.invalidRequest(
            "A request needs \"jsonrpc\": \"2.0\", a method, and text or a number as its id.");
      } else if (id == null) {
        if (method.equals("notifications/cancelled")) {
          session.cancel(params.path("requestId"));
        }
        channel.drop();
      } else {
        Request request =
            new Request(id, method, params, Messages.isModern(message, channel.revision()));
        Pending pending = session.open(request, channel);
        pending.attempt(() -> serve(pending, caller, session));
      }
    } catch (RpcException e) {
      channel.fail(id, e);
    }
  }

  private void serve(Pending pending, Caller caller, Session session) throws RpcException {
    Request request = pending.request;
    if (request.modern()) {
      checkModern(request, pending.channel);
      pending.channel.onDisconnect(pending::cancel);
    }
    switch (request.method()) {
      case "tools/call" -> {
        Caller named = request.modern() ? caller.calling(request.clientName()) : caller;
        withTools(loaded -> pending.attempt(() -> loaded.call(pending, named)));
      }
      case "tools/list" -> withTools(loaded -> pending.attempt(() -> loaded.list(pending, caller)));
      default -> {
        if (request.modern()) {
          serveModern(pending);
        } else {
          serveLegacy(pending, session);
        }
      }
    }
  }

  private void withTools(Consumer<Tools> step) {
    CompletableFuture<Tools> last = backlog;
    if (last.isDone()) {
      step.accept(last.join());
    } else {
      backlog = last.whenComplete((loaded, never) -> step.accept(loaded));
    }
  }

  private void serveModern(Pending pending) throws RpcException {
    switch (pending.request.method()) {
      case "server/discover" -> {
        ObjectNode result = introduction().put("ttlMs", 0).put("cacheScope", "public");
        result.putArray("supportedVersions").add(Revisions.MODERN);
        pending.answer(result);
      }
      case Subscriptions.LISTEN -> subscriptions.listen(pending);
      default -> throw RpcException.unknownMethod(true);
    }
  }

  private static void serveLegacy(Pending pending, Session session) throws RpcException {
    switch (pending.request.method()) {
      case Messages.INITIALIZE -> {
        String wanted = pending.request.params().path("protocolVersion").stringValue("");
        session.settle(Revisions.negotiate(wanted));
        pending.answer(
            introduction()
                .put("protocolVersion", session.revision())
                .set("serverInfo", Request.serverInfo()));
      }
      case "ping" -> pending.answer(Json.object());
      default -> throw RpcException.unknownMethod(false);
    }
  }

  private static void checkModern(Request request, Channel channel) throws RpcException {
    String revision = request.meta().path(Meta.VERSION).stringValue(null);
    if (revision == null) {
      String announced = channel.revision();
      throw announced == null || announced.equals(Revisions.MODERN)
          ? RpcException.missingMeta(Meta.VERSION)
          : RpcException.unknownRevision(announced);
    }
    if (!request.meta().path(Meta.CAPABILITIES).isObject()) {
      throw RpcException.missingMeta(Meta.CAPABILITIES);
    }
    channel.verify(request);
    if (!revision.equals(Revisions.MODERN)) {
      throw RpcException.unknownRevision(revision);
    }
  }

  private static ObjectNode introduction() {
    ObjectNode result = Json.object().put("instructions", INSTRUCTIONS);
    result.putObject("capabilities").putObject("tools").put("listChanged", true);
    return result;
  }
}
