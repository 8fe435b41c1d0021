package dev.sluice.core.plugin;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.config.Settings;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.http.HttpSettings;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** A plugin set without the rest of the platform. It uses no test library, so it runs anywhere. */
final class Harness implements AutoCloseable {
  final PluginSet set;
  final List<String> changes = new CopyOnWriteArrayList<>();
  private final Path folder;

  Harness(Path folder, Map<String, Object> overrides, Plugin... builtIn) {
    this.folder = folder;
    Settings settings = Settings.load(null, Map.of(), overrides, Map.of());
    set =
        new PluginSet(
            folder,
            List.of(builtIn),
            settings,
            settings.bind("http", HttpSettings.class),
            client -> client.attachTo(null),
            active -> changes.add(active.toString()));
    set.load();
  }

  Harness(Path folder) {
    this(folder, Map.of());
  }

  /**
   * Prints what each tool in a folder answers. Then it replaces one jar 200 times, and prints how
   * many of the loaders behind one tool are left.
   */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    try (Harness plugins = new Harness(folder)) {
      plugins.answers().forEach(System.out::println);
      System.out.println(
          "left: " + plugins.loadersLeft(folder.resolve(arguments[1]), arguments[2]));
    }
  }

  /** Returns each tool's answer and each plugin's problem. */
  List<String> answers() throws Exception {
    List<String> answers = new ArrayList<>();
    for (var tool : set.tools()) {
      answers.add(tool.name() + ": " + call(tool.name()));
    }
    set.plugins().stream()
        .map(PluginInfo::problem)
        .filter(text -> text != null)
        .forEach(answers::add);
    return answers;
  }

  long loadersLeft(Path jar, String tool) throws Exception {
    byte[] bytes = Files.readAllBytes(jar);
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      call(tool);
      loaders.add(new WeakReference<>(set.tool(tool).tool().getClass().getClassLoader()));
      Files.move(
          Files.write(jar.resolveSibling(".next"), bytes),
          jar,
          StandardCopyOption.REPLACE_EXISTING);
      rescan();
    }
    long left = loaders.size();
    for (int i = 0; i < 20 && left > 0; i++) {
      System.gc();
      left = loaders.stream().filter(loader -> !loader.refersTo(null)).count();
    }
    return left;
  }

  /** Does at once what the watcher would do. */
  void rescan() throws IOException {
    set.update(Source.in(folder), true);
  }

  /** Calls a tool with an empty input, as a job would. */
  String call(String name) throws Exception {
    return call(set.tool(name));
  }

  static String call(LoadedTool tool) throws Exception {
    if (!tool.plugin().retain()) {
      throw new IllegalStateException("The tool's plugin has been unloaded");
    }
    Object input = tool.bind(JsonNodeFactory.instance.objectNode());
    JsonNode result =
        tool.plugin().callAndRelease(() -> tool.toJson(tool.tool().execute(input, null)));
    return result.path("text").asString();
  }

  /** Returns the plugin with this id or from this file. */
  PluginInfo plugin(String name) {
    return set.plugins().stream()
        .filter(plugin -> plugin.id().equals(name) || plugin.source().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    set.close();
  }
}
