package dev.sluice.core;

import dev.sluice.core.admission.Gate;
import dev.sluice.core.config.Settings;
import dev.sluice.core.limit.file.FileStore;
import dev.sluice.core.plugin.LoadedPlugin;
import dev.sluice.spi.Default;
import dev.sluice.spi.limit.LimitStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Opens the limit store that the {@code [store]} section names: a built-in one, or a plugin's. */
final class StoreChoice {
  private static final String SECTION = "store";
  private static final String MEMORY = "memory";
  private static final String FILE = "file";

  /** The keys that every type of store has. */
  record Common(@Default(MEMORY) String type, Optional<Path> dir) {}

  private final Settings settings;
  private final Common common;
  private volatile List<LoadedPlugin> plugins = List.of();

  StoreChoice(Settings settings) {
    this.settings = settings;
    // A plugin's store checks its own keys. Its url may stay while --set picks a built-in store for
    // one run.
    String[] others =
        settings.keysIn(SECTION).stream()
            .filter(key -> !Set.of("type", "dir").contains(key))
            .toArray(String[]::new);
    Common chosen = settings.bind(SECTION, Common.class, others);
    this.common =
        Set.of(MEMORY, FILE).contains(chosen.type())
            ? settings.bind(SECTION, Common.class, "url")
            : chosen;
  }

  void offeredBy(List<LoadedPlugin> active) {
    plugins = active;
  }

  /** Gives the gate its store, and returns what closes it. */
  AutoCloseable connect(Gate gate) {
    if (common.type().equals(MEMORY)) {
      return () -> {};
    }
    if (common.type().equals(FILE)) {
      Path dir =
          common
              .dir()
              .orElseThrow(
                  () ->
                      new SettingsException(
                          "store.type is \"file\", which needs a folder; set store.dir."));
      LimitStore store = FileStore.open(dir);
      gate.useStore(store);
      return store;
    }
    for (LoadedPlugin plugin : plugins) {
      LimitStore.Factory factory = plugin.limitStores().get(common.type());
      // This version of the plugin stays loaded as long as its store is in use.
      if (factory != null && plugin.retain()) {
        try {
          LimitStore store = factory.open(type -> settings.bind(SECTION, type, "type", "dir"));
          gate.useStore(store);
          return () -> {
            try {
              store.close();
            } finally {
              plugin.release();
            }
          };
        } catch (IOException | RuntimeException e) {
          plugin.release();
          throw e instanceof SettingsException refusal
              ? refusal
              : new SettingsException(
                  settings
                      .secrets()
                      .redact(
                          "The " + common.type() + " store cannot be opened: " + e.getMessage()));
        }
      }
    }
    List<String> known =
        Stream.concat(
                Stream.of(MEMORY, FILE),
                plugins.stream().flatMap(plugin -> plugin.limitStores().keySet().stream()))
            .toList();
    throw new SettingsException(
        "store.type is \"%s\", which no active plugin offers; choose from %s, or add that store's jar to the plugins folder."
            .formatted(common.type(), String.join(", ", known)));
  }
}
