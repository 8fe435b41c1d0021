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
    return switch (common.type()) {
      case MEMORY -> () -> {}; // The gate starts out with one.
      case FILE -> connectFile(gate);
      default -> connectOffered(gate);
    };
  }

  private AutoCloseable connectFile(Gate gate) {
    if (common.dir().isEmpty()) {
      throw new SettingsException("store.type is \"file\", which needs a folder; set store.dir.");
    }
    LimitStore store = FileStore.open(common.dir().get());
    gate.useStore(store);
    return store;
  }

  /** The version of the plugin that opens the store stays loaded as long as the store is in use. */
  private AutoCloseable connectOffered(Gate gate) {
    for (LoadedPlugin plugin : plugins) {
      LimitStore.Factory factory = plugin.limitStores().get(common.type());
      if (factory != null && plugin.retain()) {
        LimitStore store = openOrRelease(factory, plugin);
        gate.useStore(store);
        return () -> {
          try {
            store.close();
          } finally {
            plugin.release();
          }
        };
      }
    }
    throw notOffered();
  }

  private LimitStore openOrRelease(LimitStore.Factory factory, LoadedPlugin plugin) {
    try {
      return factory.open(type -> settings.bind(SECTION, type, "type", "dir"));
    } catch (IOException | RuntimeException | LinkageError e) {
      plugin.release();
      if (e instanceof SettingsException refusal) {
        throw refusal;
      }
      // An error's message is a bare class name, and some exceptions have none.
      String cause =
          e instanceof LinkageError || e.getMessage() == null ? e.toString() : e.getMessage();
      throw new SettingsException(
          settings.secrets().redact("The " + common.type() + " store cannot be opened: " + cause));
    }
  }

  private SettingsException notOffered() {
    List<String> known =
        Stream.concat(
                Stream.of(MEMORY, FILE),
                plugins.stream().flatMap(plugin -> plugin.limitStores().keySet().stream()))
            .toList();
    return new SettingsException(
        ("store.type is \"%s\", which no active plugin offers; choose from %s, or add that store's"
                + " jar to the plugins folder.")
            .formatted(common.type(), String.join(", ", known)));
  }
}
