package dev.sluice.core;

import dev.sluice.core.admission.Service;
import dev.sluice.core.pool.PoolTimeouts;
import dev.sluice.core.pool.UserAgent;
import dev.sluice.core.time.Scheduler;
import dev.sluice.core.time.SystemScheduler;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Runs the tools of a folder of plugins, so that each service sees one polite client. It is safe to
 * use from any number of threads.
 *
 * {@snippet :
 * try (Platform platform =
 *     Platform.builder()
 *         .pluginDirectory(Path.of("plugins"))
 *         .set("plugins.geocoder.base-url", "https://nominatim.example.org")
 *         .build()) {
 *   JsonNode place = platform.submit("geocode", Map.of("address", "Bern")).join();
 * }
 * }
 */
public final class Platform implements AutoCloseable {
  private final Assembly parts;

  private Platform(Assembly parts) {
    this.parts = parts;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns Sluice's version. */
  public static String version() {
    return UserAgent.version();
  }

  /**
   * Calls a tool. It never throws and never waits for a turn; see {@link Call} for the future.
   *
   * @param input JSON text, or anything that Jackson writes as an object
   */
  public CompletableFuture<JsonNode> submit(String tool, Object input) {
    return submit(tool, input, CallOptions.DEFAULT);
  }

  /** Like {@link #submit(String, Object)}, for a caller with a name, a class or a longest wait. */
  public Call submit(String tool, Object input, CallOptions options) {
    return parts.dispatcher.submit(tool, input, Objects.requireNonNull(options, "options"));
  }

  /** Returns every plugin that was found, whatever its state. */
  public List<PluginInfo> plugins() {
    return parts.plugins.plugins();
  }

  /** Returns the tools that can be called. */
  public List<ToolInfo> tools() {
    return parts.plugins.tools();
  }

  /** Returns one tool, or fails with a message that says what there is instead. */
  public ToolInfo tool(String name) throws NotFoundException {
    return parts.plugins.tool(name).info();
  }

  /** Has a listener called after the tools have changed, until the returned handle is closed. */
  public AutoCloseable onToolsChanged(Runnable listener) {
    return parts.plugins.onToolsChanged(listener);
  }

  /** Returns the limits in force for each service, as text. */
  public Map<String, List<String>> limits() {
    Map<String, List<String>> limits = new TreeMap<>();
    for (Service service : parts.pool.services().all()) {
      limits.putIfAbsent(service.name(), service.limits().describe());
    }
    return limits;
  }

  /** Returns what is used and left of each service's limits, as the limit store has it now. */
  public List<ServiceStatus> services() throws IOException {
    List<ServiceStatus> statuses = new ArrayList<>();
    for (Service service : parts.pool.services().all()) {
      statuses.add(service.status());
    }
    return List.copyOf(statuses);
  }

  /**
   * Returns what replies have reported as used since the start, such as tokens: by service, and
   * then by bucket, with the members of a bucket summed.
   */
  public Map<String, Map<String, Double>> unitsUsed() {
    Map<String, Map<String, Double>> used = new TreeMap<>();
    for (Service service : parts.pool.services().all()) {
      service
          .unitsUsed()
          .forEach(
              (bucket, units) ->
                  used.computeIfAbsent(service.name(), name -> new TreeMap<>())
                      .merge(bucket, units, Double::sum));
    }
    return used;
  }

  /** Returns what runs, waits and is held just now. */
  public Load load() {
    var connections = parts.pool.getStats();
    return parts.gate.load(connections.getLeased(), connections.getAvailable());
  }

  /** Returns how many responses tools have left open, for the platform to reclaim. */
  public long reclaimedResponses() {
    return parts.pool.reclaimedResponses();
  }

  /** Reads a section that was {@linkplain Builder#allowSection allowed} into a record. */
  public <T> T settings(String section, Class<T> type) {
    return parts.settings.bind(section, type);
  }

  /** Returns the text with every secret from the settings masked. */
  public String redact(String text) {
    return parts.pool.withoutSecrets(text);
  }

  /**
   * Answers the calls that have not started as {@code cancelled}, refuses new ones, and waits for
   * the running ones. {@link #close} must still follow.
   *
   * @return whether they all ended in time
   */
  public boolean drain(Duration patience) {
    return parts.dispatcher.drain(patience);
  }

  /**
   * Ends every unfinished call as {@code cancelled}, and closes the connections and the plugins.
   */
  @Override
  public void close() {
    parts.close();
  }

  /** Collects plugins and settings. Nothing is read before {@link #build}. */
  public static final class Builder {
    final Map<String, Object> defaults = new LinkedHashMap<>();
    final Map<String, Object> overrides = new LinkedHashMap<>();
    final List<Plugin> builtIn = new ArrayList<>();
    final Set<String> otherSections = new HashSet<>();
    @Nullable Path pluginDirectory;
    @Nullable Path configFile;
    boolean watchPlugins;

    // Tests replace these.
    Supplier<Scheduler> scheduler = SystemScheduler::new;
    PoolTimeouts timeouts = PoolTimeouts.STANDARD;
    Map<String, String> environment = System.getenv();

    private Builder() {}

    /** Loads the jars in this folder, or this one jar. */
    public Builder pluginDirectory(Path directory) {
      pluginDirectory = directory;
      return this;
    }

    /** Loads, replaces and withdraws plugins as the folder changes. Off by default. */
    public Builder watchPlugins(boolean watch) {
      watchPlugins = watch;
      return this;
    }

    /**
     * Adds a plugin that is part of the program. It can use the clients of those added before it.
     */
    public Builder addPlugin(Plugin plugin) {
      builtIn.add(plugin);
      return this;
    }

    /** Reads settings from a TOML file. By default no file is read. */
    public Builder configFile(Path file) {
      configFile = file;
      return this;
    }

    /**
     * Sets a dotted key such as {@code http.pool-size}, as text or as a Java value, over the file.
     */
    public Builder set(String key, Object value) {
      overrides.put(key, value);
      return this;
    }

    /** Like {@link #set}, but the file overrides it. */
    public Builder setDefault(String key, Object value) {
      defaults.put(key, value);
      return this;
    }

    /**
     * Accepts a top-level section that the program reads itself, with {@link Platform#settings}.
     */
    public Builder allowSection(String section) {
      otherSections.add(section);
      return this;
    }

    /**
     * Loads the plugins and starts the platform. A broken plugin does not stop it.
     *
     * @throws SettingsException if a setting is wrong or the folder is missing
     */
    public Platform build() {
      return new Platform(new Assembly(this));
    }
  }
}
