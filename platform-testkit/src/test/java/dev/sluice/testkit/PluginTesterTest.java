package dev.sluice.testkit;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.spi.JobResources;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.http.HttpReply;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PluginTesterTest {
  @RegisterExtension
  final PluginTester tester =
      new PluginTester(new PagePlugin("org.example.pages")).withServiceAt("url", "/page");

  @BeforeEach
  void serveAPage() {
    tester.service().stubFor(get("/page").willReturn(ok("hello")));
  }

  @Test
  void tidyToolPasses() throws Exception {
    assertThat(tester.call("page", Map.of("habit", "TIDY")).asString()).isEqualTo("hello");
    assertThat(tester.info().tools()).containsExactly("page");
  }

  @Test
  void responseLeftOpenFailsTheTest() throws Exception {
    tester.call("page", Map.of("habit", "LEAVES_OPEN"));

    assertThatThrownBy(() -> tester.afterEach(null))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("left 1 response(s) open");
  }

  @Test
  void jobLeftRunningFailsTheTest() {
    tester.platform().submit("page", Map.of("habit", "HANGS"));

    assertThatThrownBy(() -> tester.afterEach(null))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("running=1");
  }

  @Test
  void failureIsReturnedAndASuccessIsNone() {
    assertThat(tester.failure("page", Map.of()).getCode()).isEqualTo(ErrorCode.INVALID_INPUT);
    assertThatThrownBy(() -> tester.failure("page", Map.of("habit", "TIDY")))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void settingThatComesTooLateIsRefused() {
    tester.platform();

    assertThatThrownBy(() -> tester.set("http.pool-size", 1))
        .isInstanceOf(IllegalStateException.class);
  }

  enum Habit {
    TIDY,
    LEAVES_OPEN,
    HANGS
  }

  record Input(Habit habit) {}

  record Settings(URI url) {}

  record PagePlugin(String getId) implements Plugin {
    @Override
    public void register(PluginContext context) {
      context.addTool(new Page(context.getSettings(Settings.class).url()));
    }
  }

  record Page(URI url) implements Tool<Input, Object> {
    @Override
    public String getName() {
      return "page";
    }

    @Override
    public String getDescription() {
      return "Gets a page.";
    }

    @Override
    public Class<Input> getInputType() {
      return Input.class;
    }

    @Override
    public Object execute(Input input, JobResources resources) throws Exception {
      HttpGet request = new HttpGet(url);
      return switch (input.habit()) {
        case TIDY -> resources.getHttpClient().execute(request, HttpReply.reader()).body();
        case LEAVES_OPEN -> resources.getHttpClient().executeOpen(null, request, null).getCode();
        case HANGS -> {
          new CountDownLatch(1).await();
          yield "";
        }
      };
    }
  }
}
