package dev.sluice.launcher.serve.mcp;

import org.apache.hc.core5.http.HttpStatus;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The channel that all messages of a batch share. It passes their replies on as one array. */
final class Batch implements Channel {
  private final Channel whole;
  private final ArrayNode replies = JsonNodeFactory.instance.arrayNode();
  private int outstanding;

  Batch(Channel whole, int size) {
    this.whole = whole;
    this.outstanding = size;
  }

  @Override
  public void inform(JsonNode notification) {
    whole.inform(notification);
  }

  @Override
  public void reply(int status, JsonNode message) {
    synchronized (this) {
      replies.add(message);
    }
    drop();
  }

  @Override
  public void drop() {
    synchronized (this) {
      if (--outstanding > 0) {
        return;
      }
    }
    if (replies.isEmpty()) {
      whole.drop();
      return;
    }
    try {
      whole.reply(HttpStatus.SC_OK, replies);
    } catch (RuntimeException | Error unwritable) {
      RpcException error = RpcException.internal(unwritable);
      ArrayNode errors = replies.arrayNode();
      replies.forEach(reply -> errors.add(error.toJson(reply.get("id"))));
      whole.reply(HttpStatus.SC_OK, errors);
    }
  }
}
