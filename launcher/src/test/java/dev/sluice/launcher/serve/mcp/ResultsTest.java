package dev.sluice.launcher.serve.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.launcher.serve.call.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ResultsTest {
  private static final List<String> PIECES =
      List.of("a", " ", "\"", "\\", "\n", "\0", "é", "東", "😀", "\u2028", "\uD83D");

  @Test
  void aResultReadsTheSameAsTextAndAsStructureWhateverItHolds() {
    Random random = new Random(7);
    for (int length = 0; length < 60_000; length = length * 2 + 1) {
      StringBuilder text = new StringBuilder();
      random.ints(length, 0, PIECES.size()).forEach(index -> text.append(PIECES.get(index)));
      JsonNode result = Json.object().put("text", text.toString()).put("after", 1);

      JsonNode reply =
          JsonMapper.shared()
              .readTree(Json.write(Results.of(result, false, Long.MAX_VALUE).put("last", true)));

      assertThat(reply.get("structuredContent")).isEqualTo(result);
      assertThat(JsonMapper.shared().readTree(reply.at("/content/0/text").stringValue()))
          .isEqualTo(result);
      assertThat(reply.get("last").booleanValue()).isTrue();
    }
  }
}
