package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Json;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The clients that want to hear when the tools change. */
final class Subscriptions {
  static final String LISTEN = "subscriptions/listen";

  private static final String CHANGED = "notifications/tools/list_changed";

  private record Subscriber(Runnable onChange, Runnable onClose) {}

  private final Set<Subscriber> subscribers = ConcurrentHashMap.newKeySet();

  /** Adds a legacy client's stream, and returns what removes it. */
  Runnable add(Consumer<JsonNode> stream, Runnable onClose) {
    return add(
        new Subscriber(
            () -> stream.accept(Messages.notification(CHANGED, Json.object())), onClose));
  }

  /** Serves a modern client's request, which stays open until either side ends it. */
  void listen(Pending pending) {
    JsonNode id = pending.request.id();
    boolean wanted =
        pending.request.params().path("notifications").path("toolsListChanged").booleanValue(false);
    ObjectNode granted = tagged(id);
    ObjectNode kinds = granted.putObject("notifications");
    Runnable onChange = () -> {};
    if (wanted) {
      kinds.put("toolsListChanged", true);
      onChange = () -> pending.inform(Messages.notification(CHANGED, tagged(id)));
    }
    Runnable remove;
    // No change may go ahead of the acknowledgement, or be missed after it.
    synchronized (this) {
      pending.inform(Messages.notification("notifications/subscriptions/acknowledged", granted));
      remove = add(new Subscriber(onChange, () -> pending.answer(tagged(id))));
    }
    pending.ended().thenRun(remove);
  }

  synchronized void toolsChanged() {
    subscribers.forEach(subscriber -> subscriber.onChange().run());
  }

  void close() {
    subscribers.forEach(subscriber -> subscriber.onClose().run());
  }

  private Runnable add(Subscriber subscriber) {
    subscribers.add(subscriber);
    return () -> subscribers.remove(subscriber);
  }

  private static ObjectNode tagged(JsonNode id) {
    return Json.object().set("_meta", Json.object().set(Meta.SUBSCRIPTION, id));
  }
}
