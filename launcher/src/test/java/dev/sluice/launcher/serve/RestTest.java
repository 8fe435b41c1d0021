package dev.sluice.launcher.serve;

import static dev.sluice.launcher.serve.Client.HOLD;
import static dev.sluice.launcher.serve.Client.json;
import static dev.sluice.launcher.serve.Client.rawPost;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.launcher.serve.call.Json;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Secret;
import dev.sluice.spi.Tool;
import java.lang.ref.WeakReference;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class RestTest extends ServerFixture {
  @Test
  void callsToolsAndGivesEachFailureItsStatus() {
    Client client = serve();

    assertThat(client.post("/tools/echo", "{'text':'ü 🌊','number':9007199254740993}").body())
        .isEqualTo("{\"text\":\"ü 🌊\",\"number\":9007199254740993}");
    assertThat(json(client.post("/tools/picture", "")).at("/content/1/data").asString())
        .isEqualTo(ServedPlugin.PNG);
    for (String bad :
        new String[] {
          "{}", "[]", "null", "{", "{'text':'a','text':'b'}", "{} {}", "[".repeat(100_000)
        }) {
      var reply = client.post("/tools/echo", bad);
      assertThat(reply.statusCode()).isEqualTo(400);
      assertThat(json(reply).at("/error/code").asString()).isEqualTo("invalid_input");
    }
    assertThat(client.post("/tools/absent", "{}").statusCode()).isEqualTo(404);
    assertThat(client.post("/tools/get", "{'path':'huge'}").statusCode()).isEqualTo(500);
    assertThat(client.get("/tools/echo").headers().firstValue("Allow")).hasValue("POST");
    var throttled = client.post("/tools/get", "{'path':'/throttle'}");
    assertThat(throttled.statusCode()).isEqualTo(429);
    assertThat(throttled.headers().firstValue("Retry-After")).hasValue("600");
    assertThat(client.post("/tools/get", "{'path':'/'}").body()).contains("\"busy\"");
  }

  @Test
  void describesTheToolsInOpenApi() {
    JsonNode api = json(serve().get("/openapi.json"));

    String schema =
        api.at("/paths/~1tools~1echo/post/requestBody/content/application~1json/schema/$ref")
            .asString();
    assertThat(api.at(schema.substring(1) + "/required/0").asString()).isEqualTo("text");
    assertThat(api.findValues("$ref"))
        .allSatisfy(ref -> assertThat(api.at(ref.asString().substring(1)).isObject()).isTrue());
  }

  @Test
  void aClientThatLeavesCancelsItsCall() throws Exception {
    try (Socket socket = serve().raw(rawPost("/tools/get", "", HOLD))) {
      upstream.awaitHeld(1);
    }

    upstream.awaitHeld(0);
    await().until(() -> platform.load().isIdle());
  }

  @Test
  void aClientThatOnlyStopsSendingGetsItsReply() throws Exception {
    try (Socket socket = serve().raw(rawPost("/tools/get", "", HOLD))) {
      socket.shutdownOutput();
      assertThat(socket.getInputStream().readNBytes(3)).asString().isEqualTo("HTT");
      upstream.awaitHeld(1);
      upstream.release();

      assertThat(socket.getInputStream().readAllBytes())
          .asString()
          .startsWith("P/1.1 200 OK\r\n")
          .endsWith("{\"held\":1}");
    }
  }

  @Test
  void pipelinedRepliesKeepTheirOrder() throws Exception {
    String second = rawPost("/tools/echo", "Connection: close\r\n", "{'text':'second'}");
    try (Socket socket = serve().raw(rawPost("/tools/get", "", HOLD) + second)) {
      upstream.awaitHeld(1);
      upstream.release();

      assertThat(socket.getInputStream().readAllBytes())
          .asString()
          .containsSubsequence("held", "second");
    }
  }

  /** Returns more than a socket's buffers hold, and notes each result. */
  public record Wordy(BlockingQueue<WeakReference<JsonNode>> results)
      implements Plugin, Tool<JsonNode, JsonNode> {
    @Override
    public String getId() {
      return "wordy";
    }

    @Override
    public void register(PluginContext context) {
      context.addTool(this);
    }

    @Override
    public String getName() {
      return "wordy";
    }

    @Override
    public String getDescription() {
      return "Says much.";
    }

    @Override
    public Class<JsonNode> getInputType() {
      return JsonNode.class;
    }

    @Override
    public JsonNode execute(JsonNode input, JobResources resources) {
      JsonNode result = Json.object().put("text", "x".repeat(20_000_000));
      results.add(new WeakReference<>(result));
      return result;
    }
  }

  @Test
  void aSlowReaderKeepsNoResultInMemory() throws Exception {
    Wordy tool = new Wordy(new LinkedBlockingQueue<>());
    builder.addPlugin(tool);
    try (Socket socket = serve().raw(rawPost("/tools/wordy", "Connection: close\r\n", "{}"))) {
      WeakReference<JsonNode> result = tool.results().take();

      await()
          .until(
              () -> {
                System.gc();
                return result.refersTo(null);
              });

      assertThat(socket.getInputStream().readAllBytes().length).isGreaterThan(20_000_000);
    }
  }

  /** Fails to load, and quotes its key. */
  public static final class Indiscreet implements Plugin {
    public record Settings(Secret key) {}

    @Override
    public String getId() {
      return "indiscreet";
    }

    @Override
    public void register(PluginContext context) {
      throw new IllegalStateException(
          "bad key " + context.getSettings(Settings.class).key().reveal());
    }
  }

  @Test
  void theStatusPageShowsNoSecret() {
    builder.addPlugin(new Indiscreet());

    String status = serve("plugins.indiscreet.key", "swordfish-1234").get("/status").body();

    assertThat(status).contains("bad key " + Secret.MASK).doesNotContain("swordfish");
  }

  @Test
  void showsWhoWaitsAndRecordsEachCallWithoutItsInput(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("calls.jsonl");
    Client client = serve("limits.upstream.concurrency", 1, "serve.call-log", log);
    var first = client.start("/tools/get", HOLD);
    upstream.awaitHeld(1);
    var second = client.start("/tools/get", "{'path':'/private'}");

    await()
        .untilAsserted(
            () ->
                assertThat(client.get("/status").body())
                    .contains("\"waitingFor\":\"an open request to upstream"));
    assertThat(client.get("/metrics").body())
        .contains("sluice_service_waiting{service=\"upstream\"} 1\n");
    upstream.release();
    first.join();
    second.join();

    assertThat(client.get("/metrics").body())
        .contains("sluice_calls_total{tool=\"get\",outcome=\"ok\"} 2\n")
        .contains("sluice_service_requests_total{service=\"upstream\"} 2\n")
        .doesNotContain("sluice_service_wait_seconds_total{service=\"upstream\"} 0\n");
    await().until(() -> Files.readAllLines(log).size() == 2);
    assertThat(Files.readString(log))
        .contains("\"caller\":\"local\",\"tool\":\"get\"", "\"outcome\":\"ok\"")
        .containsPattern("\"waitMs\":[1-9]")
        .doesNotContain("private");
  }
}
