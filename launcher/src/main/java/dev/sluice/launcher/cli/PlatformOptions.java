package dev.sluice.launcher.cli;

import dev.sluice.core.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes, as a picocli mixin. */
public final class PlatformOptions {
  /** The sections that commands read. One file serves all commands, so each allows them all. */
  private static final List<String> COMMAND_SECTIONS = List.of("run", "batch", "serve");

  @Option(
      names = "--plugins",
      paramLabel = "DIR",
      description = "The folder of plugin jars, in place of plugins/.")
  @Nullable Path plugins;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings. Default: $SLUICE_CONFIG, or ~/.config/sluice/sluice.toml.")
  @Nullable Path config;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where limits are counted. Default: $SLUICE_STATE, or%n~/.local/state/sluice.")
  @Nullable Path state;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "One setting, such as limits.geocoder.rate=20/s. May be repeated.")
  List<String> settings = new ArrayList<>();

  /** Returns a builder on the user's settings and state. */
  public Platform.Builder builder() {
    Platform.Builder builder = isolatedBuilder();
    Optional.ofNullable(config).or(Folders::configFile).ifPresent(builder::configFile);
    builder.setDefault("store.type", "file").setDefault("store.dir", Folders.state());
    return state == null ? builder : builder.set("store.dir", state);
  }

  /** Returns a builder that keeps no state, and reads a settings file only if one is named. */
  public Platform.Builder trialBuilder() {
    Platform.Builder builder = isolatedBuilder().set("store.type", "memory");
    return config == null ? builder : builder.configFile(config);
  }

  /** Returns a builder that heeds only {@code --plugins} and {@code --set}. */
  public Platform.Builder isolatedBuilder() {
    Platform.Builder builder = Platform.builder().pluginDirectory(pluginFolder());
    COMMAND_SECTIONS.forEach(builder::allowSection);
    for (String setting : settings) {
      Assignment assignment = Assignment.parse(setting).orElseThrow(PlatformOptions::notASetting);
      builder.set(assignment.key(), assignment.value());
    }
    return builder;
  }

  public Path pluginFolder() {
    return plugins == null ? Folders.plugins() : plugins;
  }

  private static UsageException notASetting() {
    return new UsageException("--set needs a key and a value; write it like http.pool-size=100.");
  }
}
