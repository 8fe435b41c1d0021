package dev.sluice.launcher.cli;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.junit5.WireMockExtension;
import dev.sluice.launcher.Launcher;
import dev.sluice.launcher.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class CommandsIT {
  @RegisterExtension
  static final WireMockExtension NOMINATIM =
      WireMockExtension.newInstance()
          .options(options().bindAddress("127.0.0.1").dynamicPort())
          .build();

  @RegisterExtension final Launcher sluice = new Launcher();

  @BeforeEach
  void pointAtTheMock() throws Exception {
    sluice.configure(
        """
        [plugins.geocoder]
        base-url = "http://127.0.0.1:%d"

        [limits.geocoder]
        rate = "1/h"
        """
            .formatted(NOMINATIM.getPort()));
    NOMINATIM.stubFor(
        get(urlPathEqualTo("/search"))
            .withQueryParam("q", equalTo("Zürich 東"))
            .willReturn(
                okJson("[{\"lat\":\"47.37\",\"lon\":\"8.54\",\"display_name\":\"Zürich 東\"}]")));
  }

  @Test
  void copiedDistributionRunsThroughALinkAndSpeaksUtf8() throws Exception {
    Path script = sluice.copyDistribution("my tööls").resolve("bin/sluice");
    sluice.use(Files.createSymbolicLink(sluice.home().resolve("link"), script));

    Run run = sluice.run("run", "geocode", "address=Zürich 東").assertExit(0);

    assertThat(run.out())
        .isEqualTo("{\"latitude\":47.37,\"longitude\":8.54,\"name\":\"Zürich 東\"}\n");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void spentAllowanceIsShownRefusedAndWaitedForByLaterProcesses() throws Exception {
    sluice.run("run", "geocode", "{\"address\": \"Zürich 東\"}").assertExit(0);
    assertThat(sluice.home().resolve(".local/state/sluice")).isNotEmptyDirectory();

    JsonNode rate =
        sluice.run("limits", "--json").assertExit(0).json().at("/services/0/buckets/0/rates/0");
    assertThat(rate.get("used").asInt()).isOne();
    assertThat(rate.get("left").asInt()).isZero();

    Run refused = sluice.run("run", "geocode", "address=Bern", "--max-wait", "5s");
    JsonNode error = refused.assertRefusal(1, "geocoder").json().get("error");
    assertThat(error.get("code").asString()).isEqualTo("busy");
    assertThat(error.get("retryAfterMs").asLong()).isGreaterThan(3_000_000);

    sluice.start("run", "geocode", "address=Bern").awaitErr("limit of 1/h until ");
    assertThat(NOMINATIM.getAllServeEvents()).hasSize(1);
  }

  @Test
  void listShowsToolsAndTheLimitsInForce() throws Exception {
    Run list = sluice.run("list", "--set", "limits.geocoder.rate=7/s").assertExit(0);

    assertThat(list.out())
        .contains("geocoder: active", "reverse_geocode: Finds", "7/s", "plugins.geocoder.base-url")
        .doesNotContain("1/h");
  }

  @Test
  void listShowsAFailureOnceAndStillWarnsOfUnusedSettings() throws Exception {
    sluice.write("plugins/broken.jar", "text");

    Run list = sluice.run("list", "--plugins", "plugins").assertExit(0);

    assertThat(list.out()).contains("failed (broken.jar)", "problem");
    assertThat(list.err()).contains("plugins.geocoder").doesNotContain("broken");
  }

  @Test
  void describeShowsTheSchemas() throws Exception {
    JsonNode tool = sluice.run("describe", "geocode").assertExit(0).json();

    assertThat(tool.at("/inputSchema/required/0").asString()).isEqualTo("address");
    assertThat(tool.at("/outputSchema/properties").has("latitude")).isTrue();
    assertThat(tool.at("/services/0/limits/0").asString()).contains("1/h");
  }

  @Test
  void pluginsOutputGoesToStderrMaskedAndPairsFollowTheSchema() throws Exception {
    sluice.drop(EchoPlugin.class);
    sluice.configure("plugins.echo.token = \"${TOKEN}\"");
    sluice.env("TOKEN", "hunter2-secret");

    Run run = sluice.run("run", "echo", "zip=01220", "count=007", "tags=[\"a\"]").assertExit(0);

    assertThat(run.out()).startsWith("{\"zip\":\"01220\",\"count\":7,\"tags\":[\"a\"]");
    assertThat(run.err())
        .contains("loading with ***", "printing ü ***", "logging ***", "closed")
        .doesNotContain("hunter2");
  }

  @Test
  void stopSignalCancelsTheCallAndClosesThePlatform() throws Exception {
    sluice.drop(EchoPlugin.class);
    sluice.configure("plugins.echo.token = \"hunter2-secret\"");
    Run run = sluice.start("run", "echo", "hang=true").awaitErr("logging");

    run.process().destroy();

    assertThat(run.finish().json().at("/error/code").asString()).isEqualTo("cancelled");
    assertThat(run.err()).contains("closed");
    assertThat(run.process().exitValue()).isNotZero();
  }

  @Test
  void unsetVariableDisablesOnlyThePluginThatNeedsIt() throws Exception {
    Path folder = sluice.drop(EchoPlugin.class).getParent();
    Files.copy(Launcher.DISTRIBUTION.resolve("plugins/geocoder.jar"), folder.resolve("g.jar"));

    Run list = sluice.run("list", "--json", "--set", "plugins.echo.token=${ECHO_TOKEN}");

    JsonNode plugins = list.assertExit(0).json().get("plugins");
    assertThat(
            plugins
                .valueStream()
                .map(p -> p.get("id").asString() + " " + p.get("state").asString()))
        .containsExactlyInAnyOrder("echo needs-setup", "geocoder active");
    assertThat(plugins.findValuesAsString("problem")).anyMatch(text -> text.contains("ECHO_TOKEN"));
  }

  @Test
  void helpAndVersionGoToStdout() throws Exception {
    assertThat(sluice.run("--help").assertExit(0).out()).contains("demo", "describe", "limits");
    assertThat(sluice.run("run", "--help").assertExit(0).out()).contains("--max-wait", "--set");
    assertThat(sluice.run("--version").assertExit(0).out()).matches("sluice \\d+\\.\\d+\\.\\d+\n");
  }
}
