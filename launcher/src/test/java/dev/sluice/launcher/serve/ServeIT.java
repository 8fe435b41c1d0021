package dev.sluice.launcher.serve;

import static dev.sluice.launcher.serve.Client.HOLD;
import static dev.sluice.launcher.serve.Client.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.launcher.Launcher;
import dev.sluice.launcher.Run;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged server as a process: its pipes, its signals and its folder. */
class ServeIT {
  @RegisterExtension final Launcher launcher = new Launcher();
  @RegisterExtension final Upstream upstream = new Upstream();

  @Test
  void stdoutHoldsOnlyAnswersAndEveryRequestGetsOne() throws Exception {
    upstream.install(launcher, "serve.max-body = \"100kB\"");
    Run run = launcher.start("serve", "--stdio");
    send(run, "\uFEFF" + McpOverHttpTest.INITIALIZE + "\r\n");
    send(run, "not json");
    send(run, call(1000, "echo", "{'text':'" + "x".repeat(300_000) + "'}"));
    send(run, call(1001, "get", HOLD));
    String idLast = "{'method':'ping','params':%s,'jsonrpc':'2.0','id':%s}";
    send(run, idLast.formatted("{'id':7,'text':'" + "x".repeat(300_000) + "'}", "'long'"));
    send(run, idLast.formatted("[".repeat(1000) + "]".repeat(1000), 1002));
    send(run, idLast.formatted("{'a':1,'a':2}", 1003));
    send(run, call(1004, "echo", "{'text':'child'}"));
    send(run, call(1005, "get", "{'path':'raw'}"));
    for (int id = 1; id <= 500; id++) {
      send(run, call(id, "echo", "{'text':'ü🌊" + id + "'}"));
    }
    awaitOut(run, "🌊500");

    run.finish().assertExit(0);

    Map<String, JsonNode> byId =
        run.out()
            .lines()
            .map(JsonMapper.shared()::readTree)
            .filter(message -> message.has("id"))
            .collect(
                Collectors.toMap(message -> message.path("id").toString(), message -> message));
    assertThat(byId).hasSize(509);
    for (int id = 1; id <= 500; id++) {
      assertThat(byId.get("" + id).at("/result/structuredContent/text").asString())
          .isEqualTo("ü🌊" + id);
    }
    assertThat(byId.get("null").at("/error/code").asInt()).isEqualTo(-32700);
    assertThat(byId.get("1000").toString()).contains("serve.max-body");
    assertThat(byId.get("1001").toString()).contains("cancelled");
    assertThat(byId.get("\"long\"").toString()).contains("serve.max-body");
    assertThat(byId.get("1002").toString()).contains("nested");
    assertThat(byId.get("1003").toString()).contains("twice");
    assertThat(byId.get("1004").at("/result/structuredContent/text").asString()).isEqualTo("child");
    assertThat(byId.get("1005").at("/result/structuredContent/raw")).hasToString("[1]");
    assertThat(run.err()).contains("noise", "chatter");
  }

  @Test
  void shakesHandsWhilePluginsLoadAndAnnouncesADroppedJar() throws Exception {
    upstream.install(launcher, "plugins.served.hold-loading = true");
    Run run = launcher.start("serve", "--stdio");
    send(run, McpOverHttpTest.INITIALIZE);
    send(run, "{'jsonrpc':'2.0','id':1,'method':'tools/list'}");
    send(run, "{'jsonrpc':'2.0','id':2,'method':'tools/list'}");

    awaitOut(run, "serverInfo");
    upstream.awaitHeld(1);
    assertThat(run.out()).hasLineCount(1);
    upstream.release();
    awaitOut(run, "\"id\":2");
    assertThat(run.out()).containsSubsequence("\"id\":1", "picture", "\"id\":2");

    launcher.drop(ConformancePlugin.class);
    awaitOut(run, "notifications/tools/list_changed");
  }

  @Test
  void sigtermAnswersTheWaitingAndLetsTheRunningFinish() throws Exception {
    upstream.install(launcher, "limits.upstream.concurrency = 1");
    Run run = launcher.start("serve", "--port", "0");
    Client client = Client.of(run);
    var running = client.start("/tools/get", HOLD);
    upstream.awaitHeld(1);
    var waiting = client.start("/tools/get", HOLD);
    await().until(() -> Client.json(client.get("/status")).at("/pool/waiting").asInt() == 1);

    run.process().toHandle().destroy();

    assertThat(waiting.join().body()).contains("cancelled");
    assertThat(client.post("/tools/picture", "").body()).contains("cancelled");
    upstream.release();
    assertThat(running.join().statusCode()).isEqualTo(200);
    run.finish();
  }

  @Test
  void theDemoKeepsCallsComing() throws Exception {
    Client client = Client.of(launcher.start("demo", "--serve", "--port", "0"));

    await()
        .atMost(Run.PATIENCE)
        .until(() -> Client.json(client.get("/status")).at("/services/0/requests").asInt() > 0);
    assertThat(client.get("/").body()).contains("<title>Sluice");
  }

  private static void send(Run run, String line) throws IOException {
    run.process().getOutputStream().write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
    run.process().getOutputStream().flush();
  }

  private static void awaitOut(Run run, String text) {
    await().atMost(Run.PATIENCE).ignoreExceptions().until(() -> run.out().contains(text));
  }
}
