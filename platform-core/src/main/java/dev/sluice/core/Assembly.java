package dev.sluice.core;

import dev.sluice.core.admission.AdmissionSettings;
import dev.sluice.core.admission.Gate;
import dev.sluice.core.config.Settings;
import dev.sluice.core.job.CacheSettings;
import dev.sluice.core.job.Dispatcher;
import dev.sluice.core.limit.MemoryStore;
import dev.sluice.core.model.ModelSettings;
import dev.sluice.core.model.Models;
import dev.sluice.core.plugin.LoadedPlugin;
import dev.sluice.core.plugin.PluginSet;
import dev.sluice.core.plugin.RegisteredClient;
import dev.sluice.core.pool.CurrentPool;
import dev.sluice.core.pool.HttpPool;
import dev.sluice.core.pool.ServiceDirectory;
import dev.sluice.core.pool.ServiceDirectory.Registration;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.host.ServiceDescription;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpSettings;
import dev.sluice.spi.model.AbstractModelClient;
import dev.sluice.spi.model.Budget;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds a platform's parts in order, and closes them in reverse. */
final class Assembly {
  private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);
  private static final Set<String> SECTIONS =
      Set.of("http", "admission", "cache", "store", "limits", "models", "plugins");

  final Settings settings;
  final Gate gate;
  final HttpPool pool;
  final PluginSet plugins;
  final Dispatcher dispatcher;

  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
  private final OperatorLimits limits;
  private final StoreChoice store;
  private final Models models;

  Assembly(Platform.Builder builder) {
    settings =
        Settings.load(builder.configFile, builder.defaults, builder.overrides, builder.environment);
    HttpSettings http = settings.bind("http", HttpSettings.class);
    AdmissionSettings admission = settings.bind("admission", AdmissionSettings.class);
    CacheSettings cache = settings.bind("cache", CacheSettings.class);
    store = new StoreChoice(settings);
    limits = new OperatorLimits(settings);
    models = new Models(settings.bind("models", ModelSettings.class));
    Set<String> sections = new HashSet<>(SECTIONS);
    sections.addAll(builder.otherSections);
    settings.refuseUnknownSections(sections);

    boolean built = false;
    try {
      Scheduler scheduler = open(builder.scheduler.get());
      gate = new Gate(http.poolSize(), admission, new MemoryStore(scheduler::now), scheduler);
      pool =
          open(
              new HttpPool(
                  http,
                  builder.timeouts,
                  builder.environment,
                  settings.secrets(),
                  gate,
                  scheduler));
      CurrentPool.started(pool);
      open(() -> CurrentPool.stopped(pool));
      plugins =
          open(
              new PluginSet(
                  builder.pluginDirectory,
                  builder.builtIn,
                  settings,
                  http,
                  this::attach,
                  this::activate));
      plugins.load();
      limits.warnOfAbsent(pool.services().all(), plugins.plugins());
      open(store.connect(gate));
      dispatcher = new Dispatcher(plugins, gate, pool, models, cache, scheduler);
      open(dispatcher::close);
      if (builder.watchPlugins) {
        plugins.watch();
      }
      built = true;
    } finally {
      if (!built) {
        close();
      }
    }
  }

  void close() {
    for (AutoCloseable part = opened.poll(); part != null; part = opened.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn(
            "A part of the platform did not close cleanly: {}",
            settings.secrets().redact(e.toString()));
      }
    }
  }

  private <T extends AutoCloseable> T open(T part) {
    opened.push(part);
    return part;
  }

  private ServiceDescription attach(AbstractApiClient client) {
    ServiceDescription description = client.attachTo(pool);
    ServiceDirectory.check(description);
    return description;
  }

  private void activate(List<LoadedPlugin> active) {
    List<Registration> registrations = new ArrayList<>();
    for (LoadedPlugin plugin : active) {
      for (RegisteredClient each : plugin.clients()) {
        registrations.add(new Registration(plugin.id(), each.description(), each.limits()));
      }
    }
    pool.services().replace(registrations, limits::inForce);
    for (LoadedPlugin plugin : active) {
      for (RegisteredClient each : plugin.clients()) {
        if (each.client() instanceof AbstractModelClient) {
          Objects.requireNonNull(pool.services().named(each.description().name(), plugin.id()))
              .probeBeforeBursting(Budget.REQUESTS.bucket());
        }
      }
    }
    store.offeredBy(active);
    models.offeredBy(active);
  }
}
