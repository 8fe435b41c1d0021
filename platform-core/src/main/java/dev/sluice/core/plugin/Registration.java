package dev.sluice.core.plugin;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.PluginInfo.ClientInfo;
import dev.sluice.core.SettingInfo;
import dev.sluice.core.SettingsException;
import dev.sluice.core.config.Binding;
import dev.sluice.core.limit.LimitSettings;
import dev.sluice.core.plugin.Outcome.Blame;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import dev.sluice.spi.host.ServiceDescription;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpSettings;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.model.ChatModel;
import dev.sluice.spi.model.EmbeddingModel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * One call of {@link Plugin#register}, and what it added.
 *
 * <p>A call that was given up may still be running, so all that it can touch is thread-safe.
 */
final class Registration implements PluginContext {
  private final String id;
  private final Version version;
  private final Environment environment;
  private final List<RegisteredClient> clients = new CopyOnWriteArrayList<>();
  private final List<DeclaredTool> tools = new CopyOnWriteArrayList<>();
  private final Map<String, LimitStore.Factory> limitStores = new ConcurrentHashMap<>();
  private volatile @Nullable List<SettingInfo> settings;
  private volatile @Nullable ChatModel chatModel;
  private volatile @Nullable EmbeddingModel embeddingModel;

  /** Remembered, so that a plugin which catches everything cannot hide the operator's mistake. */
  private volatile @Nullable Stop stop;

  private volatile boolean ended;

  /** Ends {@code register} over the settings: some are missing or, if none is named, wrong. */
  private static final class Stop extends RuntimeException {
    private final String problem;
    private final List<String> missing;

    Stop(String problem, List<String> missing) {
      super(problem);
      this.problem = problem;
      this.missing = missing;
    }

    Stop(Binding<?> incomplete) {
      this(
          incomplete.problem(),
          incomplete.missing().stream().map(Binding.Missing::key).distinct().toList());
    }
  }

  private record NoSettings() {}

  Registration(String id, Version version, Environment environment) {
    this.id = id;
    this.version = version;
    this.environment = environment;
  }

  /** Registers the plugin, followed by the clients and tools that its jar provides directly. */
  Outcome run(Plugin plugin, Providers direct) {
    try {
      environment.threads().call("register", version.classLoader(), () -> register(plugin, direct));
      return active();
    } catch (RuntimeException | Error thrown) {
      Stop stopped = stopAmongCauses(thrown);
      if (stopped == null) {
        return Outcome.failed(
            id, version.source(), PluginFailure.of(thrown), settingsRead(), environment);
      }
      return Outcome.inactive(
          id,
          version.source(),
          environment.redact(stopped.problem),
          stopped.missing,
          settingsRead(),
          stopped.missing.isEmpty() ? Blame.SETTINGS : Blame.PLUGIN);
    } finally {
      ended = true;
    }
  }

  private Registration register(Plugin plugin, Providers direct) throws Exception {
    plugin.register(this);
    for (AbstractApiClient client : direct.clients()) {
      if (clients.stream().noneMatch(added -> added.client().getClass() == client.getClass())) {
        addClient(client);
      }
    }
    for (Tool<?, ?> tool : direct.tools()) {
      if (tools.stream().noneMatch(added -> added.tool().getClass() == tool.getClass())) {
        addTool(tool);
      }
    }
    Stop swallowed = stop;
    if (swallowed != null) {
      throw swallowed;
    }
    if (settings == null) {
      getSettings(NoSettings.class);
    }
    return this;
  }

  private Outcome active() {
    LoadedPlugin plugin = plugin();
    List<LoadedTool> loaded =
        tools.stream().map(tool -> new LoadedTool(plugin, tool, version.json())).toList();
    PluginInfo info =
        new PluginInfo(
            id,
            version.source(),
            PluginInfo.State.ACTIVE,
            null,
            List.of(),
            tools.stream().map(DeclaredTool::name).toList(),
            settingsRead(),
            clients.stream().map(this::describe).toList());
    return new Outcome(info, plugin, loaded, Blame.NOBODY);
  }

  private ClientInfo describe(RegisteredClient client) {
    ServiceDescription service = client.description();
    return new ClientInfo(service.name(), environment.redact(service.baseUrl()), client.limits());
  }

  @Override
  public <T> T getSettings(Class<T> type) {
    Binding<T> binding;
    try {
      binding = environment.settings().tryBind(List.of("plugins", id), type);
    } catch (SettingsException e) {
      throw remember(new Stop(String.valueOf(e.getMessage()), List.of()));
    }
    settings = binding.settings();
    T value = binding.value();
    if (value == null) {
      throw new Stop(binding);
    }
    return value;
  }

  @Override
  public RuntimeException needsSetup(String setting, String reason) {
    return new Stop(
        "The setting %s is needed because %s; start again with --set %s=VALUE, or use the settings file."
            .formatted(setting, reason, setting),
        List.of(setting));
  }

  @Override
  public HttpSettings getHttpSettings() {
    return environment.http();
  }

  @Override
  public void addClient(AbstractApiClient client, Limit... limits) {
    refuseIfEnded();
    ServiceDescription service = attach(client);
    refuseIncompleteLimits(service.name());
    environment.settings().secrets().addPasswordsIn(service.baseUrl());
    clients.add(new RegisteredClient(client, service, List.of(limits)));
  }

  @Override
  public void addTool(Tool<?, ?> tool) {
    refuseIfEnded();
    DeclaredTool declared = DeclaredTool.of(tool);
    if (tools.stream().anyMatch(added -> added.name().equals(declared.name()))) {
      throw new PluginFailure(
          "It adds the duplicate tool name " + declared.name() + "; rename one of the two.");
    }
    tools.add(declared);
  }

  @Override
  public <T extends AbstractApiClient> T getClient(Class<T> type) {
    return plugin().client(type);
  }

  @Override
  public void setChatModel(ChatModel model) {
    refuseIfEnded();
    chatModel = model;
  }

  @Override
  public void setEmbeddingModel(EmbeddingModel model) {
    refuseIfEnded();
    embeddingModel = model;
  }

  @Override
  public void addLimitStore(String type, LimitStore.Factory factory) {
    refuseIfEnded();
    limitStores.put(type, factory);
  }

  @Override
  public void onClose(AutoCloseable resource) {
    version.lifetime().onClose(resource);
  }

  private LoadedPlugin plugin() {
    return new LoadedPlugin(id, version, clients, limitStores, chatModel, embeddingModel);
  }

  private List<SettingInfo> settingsRead() {
    return Objects.requireNonNullElse(settings, List.of());
  }

  private void refuseIfEnded() {
    if (ended) {
      throw new IllegalStateException("The plugin " + id + " can add things only during register");
    }
  }

  /**
   * Without all of the operator's limits a service must not be called, whatever its plugin catches.
   */
  private void refuseIncompleteLimits(String service) {
    Binding<LimitSettings> limits =
        environment.settings().tryBind(List.of("limits", service), LimitSettings.class);
    if (limits.value() == null) {
      throw remember(new Stop(limits));
    }
  }

  private Stop remember(Stop mistake) {
    stop = mistake;
    return mistake;
  }

  /** Calls the platform under its own context class loader, in case it starts a thread. */
  private ServiceDescription attach(AbstractApiClient client) {
    Thread thread = Thread.currentThread();
    ClassLoader pluginLoader = thread.getContextClassLoader();
    thread.setContextClassLoader(Registration.class.getClassLoader());
    try {
      return environment.onClientAdded().apply(client);
    } catch (IllegalArgumentException e) {
      throw new PluginFailure(
          "Its client cannot be added, as %s; correct the plugin's settings, or else the client."
              .formatted(e.getMessage()));
    } finally {
      thread.setContextClassLoader(pluginLoader);
    }
  }

  /** Finds a stop even where the plugin has wrapped it in an exception of its own. */
  private @Nullable Stop stopAmongCauses(Throwable thrown) {
    return PluginFailure.causes(thrown).stream()
        .filter(Stop.class::isInstance)
        .map(Stop.class::cast)
        .findFirst()
        .orElse(stop);
  }
}
