package dev.sluice.launcher.author;

import dev.sluice.core.Platform;
import dev.sluice.core.PluginInfo;
import dev.sluice.core.PluginInfo.State;
import dev.sluice.core.SettingsException;
import dev.sluice.launcher.cli.Catalog;
import dev.sluice.launcher.cli.Exit;
import dev.sluice.launcher.cli.PlatformOptions;
import dev.sluice.launcher.cli.Terminal;
import dev.sluice.launcher.cli.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * {@code sluice check}: what a jar would register, and what is wrong with it.
 *
 * <p>A plugin that lacks a setting stops before it adds anything, so it is loaded again with
 * placeholders. It may rightly refuse those, so what goes wrong then is shown but is no fault.
 */
@Command(
    description =
        "Load one jar, and show what it registers or why it cannot. Exits with 1 on a fault.")
public final class CheckCommand implements Callable<Integer> {
  private final Terminal terminal;
  private final Set<String> needingSetup = new HashSet<>();

  @Parameters(paramLabel = "JAR", description = "A plugin's jar, or its folder of jars.")
  Path jar = Path.of("");

  @Mixin PlatformOptions options = new PlatformOptions();

  public CheckCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (!Files.exists(jar)) {
      throw new UsageException("There is no file %s; build the plugin first.".formatted(jar));
    }
    // Each load would log each problem, and call the settings of the plugins left out unused.
    System.setProperty("org.slf4j.simpleLogger.log.dev.sluice.core.plugin.PluginSet", "error");
    try (TrialFolder folder = TrialFolder.of(jar, options.pluginFolder());
        Platform platform = loadAsFarAsPossible(folder.path(), Map.of())) {
      List<PluginInfo> own =
          platform.plugins().stream()
              .filter(plugin -> plugin.source().equals(folder.source()))
              .toList();
      if (own.isEmpty()) {
        throw new UsageException("%s holds no jar; name a plugin's jar.".formatted(jar));
      }
      new Catalog(platform).toLines().forEach(terminal.out()::println);
      return verdict(own);
    }
  }

  private Platform loadAsFarAsPossible(Path folder, Map<String, String> placeholders) {
    Platform platform = load(folder, placeholders);
    Map<String, String> more = missingIn(platform);
    more.putAll(placeholders);
    if (more.size() > placeholders.size()) {
      platform.close();
      try {
        return loadAsFarAsPossible(folder, more);
      } catch (SettingsException placeholderRefused) {
        platform = load(folder, placeholders);
      }
    }
    if (!placeholders.isEmpty()) {
      terminal
          .out()
          .printf("With placeholders for %s:%n%n", String.join(", ", placeholders.keySet()));
    }
    return platform;
  }

  private Platform load(Path folder, Map<String, String> placeholders) {
    Platform.Builder builder = options.trialBuilder().pluginDirectory(folder);
    placeholders.forEach(builder::set);
    return terminal.start(builder);
  }

  private Map<String, String> missingIn(Platform platform) {
    Map<String, String> missing = new TreeMap<>();
    for (PluginInfo plugin : platform.plugins()) {
      if (plugin.state() == State.NEEDS_SETUP && needingSetup.add(plugin.id())) {
        terminal.out().printf("%s: needs-setup. %s%n", plugin.id(), plugin.problem());
      }
      plugin
          .missingSettings()
          .forEach(key -> missing.put(key, Placeholders.of(key, plugin.settings())));
    }
    return missing;
  }

  private int verdict(List<PluginInfo> own) {
    List<PluginInfo> inactive =
        own.stream().filter(plugin -> plugin.state() != State.ACTIVE).toList();
    for (PluginInfo plugin : inactive) {
      if (!needingSetup.contains(plugin.id())) {
        terminal.say("%s does not load. %s".formatted(jar, plugin.problem()));
        return Exit.FAILED;
      }
    }
    terminal.say(
        inactive.isEmpty()
            ? jar + " loads."
            : jar
                + " could be checked only in part; give it real settings with --set or --config.");
    return Exit.DONE;
  }
}
