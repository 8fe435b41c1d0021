package dev.sluice.launcher.serve.mcp;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** One client's requests, within which an id names one request at a time. */
final class Session {
  /** The oldest is assumed until a handshake settles it. */
  private volatile String revision = Revisions.WITH_BATCHES;

  private final Map<JsonNode, Pending> pending = new ConcurrentHashMap<>(2);

  String revision() {
    return revision;
  }

  void settle(String negotiated) {
    revision = negotiated;
  }

  Pending open(Request request, Channel channel) throws RpcException {
    Pending opened = new Pending(request, channel, () -> pending.remove(request.id()));
    if (pending.putIfAbsent(request.id(), opened) != null) {
      throw RpcException.invalidRequest("A request with this id is still under way.");
    }
    return opened;
  }

  void cancel(JsonNode id) {
    Pending request = pending.get(id);
    if (request != null) {
      request.cancel();
    }
  }

  void cancelAll() {
    pending.values().forEach(Pending::cancel);
  }

  boolean isIdle() {
    return pending.isEmpty();
  }

  /** Completes when the requests that are open now have ended, subscriptions aside. */
  CompletableFuture<?> answered() {
    return CompletableFuture.allOf(
        pending.values().stream()
            .filter(open -> !open.request.method().equals(Subscriptions.LISTEN))
            .map(Pending::ended)
            .toArray(CompletableFuture<?>[]::new));
  }
}
