package dev.sluice.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.PluginInfo.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  private static Samples samples;

  @TempDir Path folder;
  private Harness plugins;

  @BeforeAll
  static void compile(@TempDir Path scratch) throws IOException {
    samples = new Samples(scratch);
  }

  @BeforeEach
  void start() {
    plugins = new Harness(folder, Map.of("plugins.picky.sise", 1));
  }

  @AfterEach
  void stop() {
    plugins.close();
  }

  @Test
  void aWatchedFolderTakesUpAndWithdrawsAJar() throws Exception {
    AtomicInteger notices = new AtomicInteger();
    plugins.set.onToolsChanged(notices::incrementAndGet);
    plugins.set.watch();

    Path jar = samples.plain("echo", "one").writeTo(folder.resolve("echo.jar"));
    await().until(() -> notices.get() == 1);
    assertThat(plugins.call("echo")).isEqualTo("one");

    Files.delete(jar);
    await().until(() -> notices.get() == 2);
    assertThat(plugins.set.plugins()).isEmpty();
    assertThat(plugins.changes).containsExactly("[]", "[echo]", "[]");
  }

  @Test
  void theWatcherWaitsForRestButNotForever() throws Exception {
    List<List<Source>> reports = new ArrayList<>();
    FolderWatcher watcher = new FolderWatcher(folder, List.of(), reports::add);

    for (int size = 1; size <= 6; size++) {
      assertThat(reports).isEmpty();
      Files.write(folder.resolve("growing.jar"), new byte[size]);
      watcher.look();
    }
    watcher.look();

    assertThat(reports).hasSize(1);
  }

  @Test
  void aChangeThatMetAFullHeapIsReportedAgain() throws Exception {
    Files.write(folder.resolve("new.jar"), new byte[1]);
    List<List<Source>> reports = new ArrayList<>();
    FolderWatcher watcher =
        new FolderWatcher(
            folder,
            List.of(),
            sources -> {
              reports.add(sources);
              if (reports.size() == 1) {
                throw new OutOfMemoryError("Java heap space");
              }
              Thread.currentThread().interrupt();
            });

    Thread.ofPlatform().start(() -> watcher.watch(() -> {})).join();

    assertThat(reports).hasSize(2);
  }

  @Test
  void aJobFinishesOnTheOldCodeWhichIsThenClosed() throws Exception {
    Path marker = folder.resolve("closed");
    drop("echo.jar", samples.plain("echo", "old").with("marker", marker.toString()));
    LoadedTool old = plugins.set.tool("echo");
    assertThat(old.plugin().retain()).isTrue();

    drop("echo.jar", samples.plain("echo", "new"));
    assertThat(plugins.call("echo")).isEqualTo("new");
    assertThat(Harness.call(old)).isEqualTo("old");
    assertThat(marker).doesNotExist();

    old.plugin().release();
    assertThat(old.plugin().retain()).isFalse();
    await().until(() -> Files.exists(marker));
    assertThat(old.info().outputSchema().at("/properties").has("text")).isTrue();
  }

  @Test
  void theOldVersionServesWhileItsReplacementIsBroken() throws Exception {
    drop("echo.jar", samples.plain("echo", "old"));
    TestJar next = samples.plain("echo", "new");

    Files.write(folder.resolve("echo.jar"), Arrays.copyOf(next.bytes(), 500));
    plugins.rescan();
    assertThat(plugins.call("echo")).isEqualTo("old");
    assertThat(plugins.plugin("echo").state()).isEqualTo(State.ACTIVE);
    assertThat(plugins.plugin("echo").problem()).contains("is not a jar");

    drop("echo.jar", next.with("fault", "settings"));
    assertThat(plugins.call("echo")).isEqualTo("old");
    assertThat(plugins.plugin("echo").problem()).contains("plugins.echo.size");

    drop("echo.jar", next);
    assertThat(plugins.answers()).containsExactly("echo: new");
  }

  @Test
  void aMistypedKeyOnlyFailsADroppedPlugin() throws Exception {
    drop("picky.jar", samples.plain("picky", "").with("fault", "settings"));

    assertThat(plugins.plugin("picky").state()).isEqualTo(State.FAILED);
    assertThat(plugins.plugin("picky").problem()).contains("did you mean plugins.picky.size?");
  }

  @Test
  void aDuplicateWaitsAndThenTakesOverWithoutAGap() throws Exception {
    drop("echo-2.jar", samples.plain("echo", "serving"));
    drop("echo-10.jar", samples.plain("echo", "waiting"));
    assertThat(plugins.call("echo")).isEqualTo("serving");

    Files.delete(folder.resolve("echo-2.jar"));
    plugins.rescan();

    assertThat(plugins.answers()).containsExactly("echo: waiting");
    assertThat(plugins.changes).containsExactly("[]", "[echo]", "[echo]");
  }

  @Test
  void aToolMovesBetweenJarsInOneChange() throws Exception {
    drop("z.jar", samples.plain("z", "from z").with("tool", "moved"));

    samples.plain("z", "stays").writeTo(folder.resolve("z.jar"));
    drop("a.jar", samples.plain("a", "from a").with("tool", "moved"));

    assertThat(plugins.answers()).containsExactly("moved: from a", "z: stays");
  }

  @Test
  void aDependentFollowsWhatItRequires() throws Exception {
    drop("atlas.jar", samples.atlas);
    assertThat(plugins.plugin("atlas").problem()).contains("demo.maps, which is missing");

    drop("maps.jar", samples.maps);
    assertThat(plugins.call("atlas")).isEqualTo("first");

    drop("maps.jar", samples.maps.with("edition", "second"));
    assertThat(plugins.call("atlas")).isEqualTo("second");

    drop("maps.jar", samples.maps.without("maps/Main.class"));
    assertThat(plugins.call("atlas")).isEqualTo("second");

    Files.delete(folder.resolve("maps.jar"));
    plugins.rescan();
    assertThat(plugins.set.tools()).isEmpty();
    assertThat(plugins.plugin("atlas").problem()).contains("demo.maps, which is missing");
  }

  @Test
  void aDependentNamesTheSettingThatItsDependencyNeeds() throws Exception {
    samples.maps.writeTo(folder.resolve("maps.jar"));
    samples.atlas.writeTo(folder.resolve("atlas.jar"));

    try (Harness unset = new Harness(folder, Map.of("plugins.maps.base-url", "${MAPS}"))) {
      assertThat(unset.plugin("atlas").problem()).contains("plugins.maps.base-url", "--set");
    }
  }

  @Test
  void aLinkToNowhereSaysSo() throws Exception {
    Files.createSymbolicLink(folder.resolve("echo.jar"), folder.resolve("gone"));
    plugins.rescan();

    assertThat(plugins.plugin("echo").problem()).startsWith("echo.jar cannot be read");
  }

  @Test
  void aDependentsJobKeepsWhatItRequiresLoaded() throws Exception {
    drop("maps.jar", samples.maps);
    drop("atlas.jar", samples.atlas);
    LoadedPlugin atlas = plugins.set.tool("atlas").plugin();
    LoadedPlugin maps = plugins.set.tool("module").plugin();
    atlas.retain();

    drop("maps.jar", samples.maps.with("edition", "second"));
    assertThat(maps.retain()).isTrue();
    maps.release();

    atlas.release();
    assertThat(maps.retain()).isFalse();
  }

  private void drop(String name, TestJar jar) throws IOException {
    jar.writeTo(folder.resolve(name));
    plugins.rescan();
  }
}
