package dev.sluice.launcher.serve;

import static dev.sluice.launcher.serve.Client.HOLD;
import static dev.sluice.launcher.serve.Client.call;
import static dev.sluice.launcher.serve.Client.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the conformance suite and the official clients leave out. */
class McpOverHttpTest extends ServerFixture {
  static final String INITIALIZE =
      "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-11-25'}}";

  @Test
  void failuresSayWhatToDoNext() {
    Client client = serve("limits.upstream.rate", "1/h", "serve.max-result", 100);
    var answered = client.post("/mcp", call(1, "get", "{'path':'/'}"));

    assertThat(answered.body()).contains("structuredContent");
    assertThat(failure(client, "get", "{'path':'/'}")).contains("\"busy\"", "Wait 1 h 0 min");
    assertThat(failure(client, "echo", "{'text':1}")).contains("text", "Change the input");
    assertThat(failure(client, "picture", "{}")).contains("serve.max-result", "Change the input");
  }

  @Test
  void aResultThatBreaksItsSchemaOrAFailureThatRamblesStaysUsable() {
    Client client = serve();

    assertThat(failure(client, "echo", "{'text':'nothing'}")).contains("output schema", "Give up");
    assertThat(failure(client, "echo", "{'text':'ramble'}"))
        .hasSizeLessThan(200_000)
        .contains("cut from", "Give up");
  }

  @Test
  void aResultThatFillsTheHeapIsAnsweredWithAnError() {
    assertThat(code(serve(), call(1, "get", "{'path':'huge'}"))).isEqualTo(-32603);
  }

  @Test
  void rawJsonWithLineBreaksStaysInOneEvent() {
    String events = serve().post("/mcp", call(1, "get", "{'path':'raw'}")).body();

    assertThat(events.lines())
        .anySatisfy(line -> assertThat(line).startsWith("data:").endsWith("{\"raw\":[  1 ]}}}"));
  }

  @Test
  void aQueuedCallReportsItsPositionAndExpectedWait() throws Exception {
    Client client = serve("limits.upstream.rate", "1/h", "serve.max-wait", "2h");
    client.post("/tools/get", "{'path':'/'}");

    try (Socket socket = client.raw(Client.rawPost("/mcp", "", call(1, "get", "{'path':'/'}")))) {
      var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).lines();
      assertThat(lines.filter(line -> line.startsWith("data:")).findFirst().orElseThrow())
          .contains("notifications/progress", "position 1 in the queue", "expected wait 1 h");
    }
  }

  @Test
  void aCancellationReachesOnlyItsOwnSession() throws Exception {
    Client client = serve();
    String[] one = session(client);
    String[] other = session(client);
    var cancelled = client.start("/mcp", call(7, "get", HOLD), one);
    var kept = client.start("/mcp", call(7, "get", HOLD), other);
    upstream.awaitHeld(2);

    String cancel = "{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':7}}";
    assertThat(client.post("/mcp", cancel, one).statusCode()).isEqualTo(202);
    upstream.awaitHeld(1);
    upstream.release();

    assertThat(cancelled.join().body()).doesNotContain("result");
    assertThat(kept.join().body()).contains("structuredContent");
    await().until(() -> platform.load().isIdle());
  }

  @Test
  void onlyTheOldestRevisionHasBatches() {
    Client client = serve();
    String batch =
        "[%s,{'jsonrpc':'2.0','method':'notifications/initialized'},%s,5]"
            .formatted(call(1, "echo", "{'text':'a'}"), call(2, "absent", "{}"));

    assertThat(json(client.post("/mcp", batch))).hasSize(3);
    assertThat(client.post("/mcp", batch, "MCP-Protocol-Version", "2025-06-18").statusCode())
        .isEqualTo(400);
  }

  @Test
  void malformedMessagesGetTheirErrorCodes() {
    Client client = serve();

    assertThat(code(client, "{")).isEqualTo(-32700);
    assertThat(code(client, "[]")).isEqualTo(-32600);
    assertThat(client.post("/mcp", INITIALIZE, "MCP-Protocol-Version", "2001-01-01").body())
        .contains("-32022");
    assertThat(code(client, "{'jsonrpc':'2.0','id':{},'method':'ping'}")).isEqualTo(-32600);
    assertThat(code(client, "{'jsonrpc':'2.0','id':1,'method':'prompts/list'}")).isEqualTo(-32601);
    assertThat(code(client, "{'jsonrpc':'2.0','id':1,'method':'tools/call','params':4}"))
        .isEqualTo(-32602);
    assertThat(code(client, call(1, "echo", "[]"))).isEqualTo(-32602);
  }

  private static int code(Client client, String message) {
    return json(client.post("/mcp", message)).at("/error/code").asInt();
  }

  private static String[] session(Client client) {
    String header = "Mcp-Session-Id";
    return new String[] {
      header, client.post("/mcp", INITIALIZE).headers().firstValue(header).orElseThrow()
    };
  }

  private static String failure(Client client, String tool, String arguments) {
    JsonNode result =
        json(client.post("/mcp", call(1, tool, arguments), "Accept", "application/json"))
            .path("result");
    assertThat(result.path("isError").asBoolean()).isTrue();
    assertThat(result.has("structuredContent")).isFalse();
    return result.at("/content/0/text").asString();
  }
}
