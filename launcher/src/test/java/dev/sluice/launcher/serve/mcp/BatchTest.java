package dev.sluice.launcher.serve.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.launcher.serve.call.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class BatchTest implements Channel {
  private final List<JsonNode> sent = new ArrayList<>();

  @Test
  void repliesThatFillTheHeapTogetherBecomeAnErrorForEachId() {
    Batch batch = new Batch(this, 2);

    batch.reply(200, Json.object().put("id", 1).put("result", "large"));
    batch.reply(200, Json.object().put("id", 2).put("result", "large"));

    assertThat(sent).extracting(reply -> reply.get("id").asInt()).containsExactly(1, 2);
    assertThat(sent).extracting(reply -> reply.at("/error/code").asInt()).containsOnly(-32603);
  }

  @Override
  public void reply(int status, JsonNode replies) {
    if (replies.findValue("result") != null) {
      throw new OutOfMemoryError("Java heap space");
    }
    replies.forEach(sent::add);
  }

  @Override
  public void inform(JsonNode notification) {}

  @Override
  public void drop() {}
}
