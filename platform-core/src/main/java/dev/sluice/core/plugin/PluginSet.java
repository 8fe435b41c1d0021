package dev.sluice.core.plugin;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.SettingsException;
import dev.sluice.core.ToolInfo;
import dev.sluice.core.config.Keys;
import dev.sluice.core.config.Settings;
import dev.sluice.core.config.Spelling;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.error.NotFoundException;
import dev.sluice.spi.host.ServiceDescription;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpSettings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * A platform's plugins.
 *
 * <p>One lock orders the changes. Each ends by publishing a new catalog, and only then lets go of
 * the versions that it replaced; so a caller who fails to retain a plugin finds its successor.
 */
public final class PluginSet implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PluginSet.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final @Nullable Path directory;
  private final List<Plugin> builtIn;
  private final Environment environment;
  private final Consumer<List<LoadedPlugin>> onChange;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Slots slots;
  private volatile Catalog catalog = new Catalog(List.of());
  private volatile @Nullable Thread watcher;
  private List<Source> firstSources = List.of();
  private boolean closed;

  /**
   * Prepares the set; nothing is read until {@link #load}.
   *
   * @param directory the plugins folder, or a single jar
   * @param builtIn plugins that need no jar
   * @param onClientAdded attaches a client inside {@code addClient}, and may refuse the client with
   *     an {@code IllegalArgumentException}
   * @param onChange is given the active plugins by id, before their tools become callable
   */
  public PluginSet(
      @Nullable Path directory,
      List<Plugin> builtIn,
      Settings settings,
      HttpSettings http,
      Function<AbstractApiClient, ServiceDescription> onClientAdded,
      Consumer<List<LoadedPlugin>> onChange) {
    this.directory = directory;
    this.builtIn = List.copyOf(builtIn);
    this.onChange = onChange;
    environment =
        new Environment(
            settings,
            http,
            onClientAdded,
            new HostClasses(),
            new SpiVersion(),
            new PluginThreads(PATIENCE));
    slots = new Slots(environment);
  }

  /**
   * Loads every plugin. One that cannot load stops no other.
   *
   * @throws SettingsException if the folder is missing, or a plugin's section holds a mistake; the
   *     set is then closed
   */
  public synchronized void load() {
    try {
      Set<String> sections = environment.settings().sectionsUnder("plugins");
      firstSources = listFolder();
      builtIn.forEach(slots::addBuiltIn);
      slots.update(firstSources, true);
      for (Outcome outcome : slots.outcomes()) {
        if (outcome.blame() == Outcome.Blame.SETTINGS) {
          throw new SettingsException(String.valueOf(outcome.info().problem()));
        }
      }
      Catalog first = new Catalog(slots.outcomes());
      onChange.accept(first.active());
      publish(first);
      warnOfAbsentPlugins(sections);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    listeners.forEach(this::tell);
  }

  /** Follows the folder from now on, until {@link #close}. */
  public synchronized void watch() {
    if (directory != null && watcher == null && !closed) {
      FolderWatcher folder = new FolderWatcher(directory, firstSources, now -> update(now, false));
      Runnable watching = () -> folder.watch(this::takeUpSlowLoads);
      Thread thread = PluginThreads.create("sluice-plugins", getClass().getClassLoader(), watching);
      watcher = thread;
      thread.start();
    }
  }

  /** Returns a tool of the versions that serve now. It takes no lock. */
  public LoadedTool tool(String name) throws NotFoundException {
    return catalog.tool(name);
  }

  /** Returns every plugin, whatever its state, by id. */
  public List<PluginInfo> plugins() {
    return catalog.plugins();
  }

  /** Returns the tools that can be called, by name. */
  public List<ToolInfo> tools() {
    return catalog.tools();
  }

  /** Runs a listener after each change of the active plugins, until the result is closed. */
  public AutoCloseable onToolsChanged(Runnable listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  /** Withdraws all plugins, and gives those that no job holds five seconds to close. */
  @Override
  public void close() {
    Thread watching = watcher;
    if (watching != null) {
      watching.interrupt();
    }
    synchronized (this) {
      closed = true;
      catalog = new Catalog(List.of());
      slots.releaseAll();
    }
    try {
      // A listener may close the platform from the watcher's own thread.
      if (watching != null && !watching.equals(Thread.currentThread())) {
        watching.join(PATIENCE);
      }
      environment.threads().awaitClosing();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void update(List<Source> sources, boolean patient) {
    change(() -> slots.update(sources, patient));
  }

  void takeUpSlowLoads() {
    if (canResume()) {
      change(slots::resume);
    }
  }

  private synchronized boolean canResume() {
    return slots.canResume();
  }

  private void change(Runnable change) {
    if (apply(change)) {
      listeners.forEach(this::tell);
    }
  }

  /** Returns whether the active plugins have changed. */
  private synchronized boolean apply(Runnable change) {
    if (closed) {
      return false;
    }
    try {
      change.run();
      Catalog next = new Catalog(slots.outcomes());
      boolean changed = !next.active().equals(catalog.active());
      if (changed) {
        onChange.accept(next.active());
      }
      publish(next);
      return changed;
    } catch (RuntimeException e) {
      // Tools whose limits are not in place must not be called, so the last catalog stands.
      LOG.error("A change of plugins was not applied: {}", environment.redact(e.toString()));
      return false;
    }
  }

  private void publish(Catalog next) {
    Set<PluginInfo> known = new HashSet<>(catalog.plugins());
    catalog = next;
    slots.releaseRetired();
    for (PluginInfo plugin : next.plugins()) {
      if (plugin.problem() != null && !known.contains(plugin)) {
        // Plugins that nobody has set up are normal, and would be noise on every command.
        boolean normal = plugin.state() == PluginInfo.State.NEEDS_SETUP;
        LOG.atLevel(normal ? Level.DEBUG : Level.WARN)
            .log("Plugin {} ({}): {}", plugin.id(), plugin.source(), plugin.problem());
      }
    }
  }

  private void tell(Runnable listener) {
    try {
      listener.run();
    } catch (RuntimeException e) {
      LOG.warn("A listener for changed tools failed: {}", environment.redact(e.toString()));
    }
  }

  private List<Source> listFolder() {
    try {
      return directory == null ? List.of() : Source.in(directory);
    } catch (NoSuchFileException e) {
      throw new SettingsException(
          "The plugins folder %s does not exist; create it, or name another with --plugins."
              .formatted(directory));
    } catch (IOException e) {
      throw new SettingsException(
          "The plugins folder %s cannot be read; check its permissions.".formatted(directory));
    }
  }

  private void warnOfAbsentPlugins(Set<String> sections) {
    List<String> ids = plugins().stream().map(PluginInfo::id).toList();
    for (String section : sections) {
      if (!ids.contains(section)) {
        LOG.warn(
            "The settings under {} are unused, as there is no such plugin; {}",
            Keys.child("plugins", section),
            Spelling.nearest(section, ids)
                .map(id -> "did you mean " + Keys.child("plugins", id) + "?")
                .orElse("add its jar, or remove them."));
      }
    }
  }
}
