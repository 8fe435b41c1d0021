package dev.sluice.testkit;

import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.fail;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.sluice.core.Platform;
import dev.sluice.core.PluginInfo;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/**
 * Runs a plugin in a real platform against WireMock, and fails a test that leaks.
 *
 * {@snippet :
 * @RegisterExtension
 * final PluginTester zip = new PluginTester(new ZipPlugin()).withServiceAt("base-url");
 *
 * @Test
 * void findsTheTown() throws Exception {
 *   zip.service().stubFor(get("/01220").willReturn(okJson("{\"town\": \"Adams\"}")));
 *   assertEquals("Adams", zip.call("zip_lookup", Map.of("zip", "01220")).get("town").asString());
 * }
 * }
 *
 * <p>Keep it in an instance field. The service and the platform start when they are first used, so
 * a test can change settings before that, and both end with the test. A leak is a job, permit or
 * connection that is still held by then, or a response that the platform had to close for a tool.
 */
public final class PluginTester implements AfterEachCallback {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(3);
  private static final Duration POLL = Duration.ofMillis(5);

  private final Plugin plugin;
  private final List<Plugin> others;
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final Map<String, String> servicePaths = new LinkedHashMap<>();
  private @Nullable WireMockServer service;
  private @Nullable Platform platform;

  /** Takes the plugin to test, and any others whose tools or clients it uses. */
  public PluginTester(Plugin plugin, Plugin... others) {
    this.plugin = plugin;
    this.others = List.of(others);
  }

  /** Points one of the plugin's own settings, such as {@code base-url}, at the mock service. */
  public PluginTester withServiceAt(String setting) {
    return withServiceAt(setting, "");
  }

  /** Points one of the plugin's own settings at a path of the mock service, such as {@code /v1}. */
  public PluginTester withServiceAt(String setting, String path) {
    requireNotStarted();
    // The id is quoted, since it may hold dots.
    servicePaths.put("plugins.\"%s\".%s".formatted(plugin.getId(), setting), path);
    return this;
  }

  /** Sets any setting by its full key. This wins over {@link #withServiceAt}. */
  public PluginTester set(String key, Object value) {
    requireNotStarted();
    settings.put(key, value);
    return this;
  }

  /** Returns the mock service, which listens on loopback only. */
  @SuppressWarnings("exports") // WireMock is no module.
  public WireMockServer service() {
    if (service == null) {
      service = new WireMockServer(options().bindAddress(LOOPBACK).dynamicPort());
      service.start();
    }
    return service;
  }

  /** Returns the mock service's URL, without a slash at its end. */
  public String serviceUrl() {
    return "http://" + LOOPBACK + ":" + service().port();
  }

  /** Returns the platform. It counts limits in memory, and reads no settings file. */
  public Platform platform() {
    if (platform == null) {
      Platform.Builder builder = Platform.builder().setDefault("http.no-proxy", LOOPBACK);
      others.forEach(builder::addPlugin);
      servicePaths.forEach((key, path) -> builder.set(key, serviceUrl() + path));
      settings.forEach(builder::set);
      platform = builder.addPlugin(plugin).build();
    }
    return platform;
  }

  /** Returns the plugin's state and what it has registered. */
  public PluginInfo info() {
    return platform().plugins().stream()
        .filter(info -> info.id().equals(plugin.getId()))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Calls a tool and returns its result. The input is anything that Jackson writes as an object.
   */
  public JsonNode call(String tool, Object input)
      throws LLMReadableCheckedException, InterruptedException {
    try {
      return platform().submit(tool, input).get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof LLMReadableCheckedException failure) {
        throw failure;
      }
      throw new CompletionException(e.getCause());
    }
  }

  /** Calls a tool and returns its failure. The test fails if the call succeeds. */
  public LLMReadableCheckedException failure(String tool, Object input) {
    return assertThrows(LLMReadableCheckedException.class, () -> call(tool, input));
  }

  @Override
  public void afterEach(ExtensionContext context) throws InterruptedException {
    try (Platform used = platform) {
      if (used != null) {
        checkForLeaks(used);
      }
    } finally {
      if (service != null) {
        service.stop();
      }
      platform = null;
      service = null;
    }
  }

  private void checkForLeaks(Platform used) throws InterruptedException {
    // A cancelled job is answered before its thread has given everything back.
    long start = System.nanoTime();
    while (!used.load().isIdle() && System.nanoTime() - start < TIME_TO_SETTLE.toNanos()) {
      Thread.sleep(POLL);
    }
    if (!used.load().isIdle()) {
      fail(
          "The test of %s ended with something still held (%s); wait for every call, and close every response."
              .formatted(plugin.getId(), used.load()));
    }
    if (used.reclaimedResponses() > 0) {
      fail(
          "%s left %s response(s) open; close each one, or read it with HttpReply.reader()."
              .formatted(plugin.getId(), used.reclaimedResponses()));
    }
  }

  private void requireNotStarted() {
    if (platform != null) {
      throw new IllegalStateException("The platform has started; change settings before any call.");
    }
  }
}
