package dev.sluice.core.plugin;

import dev.sluice.core.schema.PluginJson;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import dev.sluice.spi.http.AbstractApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load of one source: its code, and how each plugin in it fared. Most sources hold one. */
final class Version {
  private final String source;
  private final ClassLoader loader;
  private final Dependencies dependencies;
  private final Environment environment;
  private final Lifetime lifetime;
  private final List<Candidate> candidates = new ArrayList<>();
  private final List<Outcome> outcomes = new ArrayList<>();
  private @Nullable PluginJson json;

  /** A plugin that is yet to be created, with the id that it has if that fails. */
  private record Candidate(String fallbackId, Callable<Plugin> factory, Providers direct) {}

  /** Stands in for the plugin of a jar that provides only tools or clients. */
  private record Implied(String getId) implements Plugin {
    @Override
    public void register(PluginContext context) {}
  }

  private Version(
      String source,
      ClassLoader loader,
      Dependencies dependencies,
      Environment environment,
      Runnable unload) {
    this.source = source;
    this.loader = loader;
    this.dependencies = dependencies;
    this.environment = environment;
    lifetime =
        new Lifetime(loader, environment.threads(), environment.settings().secrets(), unload);
  }

  /** A plugin that is part of the program declares no needs, so it sees all that came before it. */
  static Version ofBuiltIn(Plugin plugin, List<Version> earlier, Environment environment) {
    ClassLoader loader = plugin.getClass().getClassLoader();
    Dependencies dependencies = new Dependencies(Set.of(), List.copyOf(earlier), List.of());
    dependencies.retain();
    Version version =
        new Version("built-in", loader, dependencies, environment, dependencies::release);
    version.candidates.add(
        new Candidate(plugin.getClass().getName(), () -> plugin, Providers.none(loader)));
    return version;
  }

  /** Runs no code of the archive yet. Unless this throws, unloading the version closes it. */
  static Version of(
      Source source, Archive archive, Dependencies dependencies, Environment environment) {
    ClassLoader loader =
        new PluginClassLoader(source.name(), archive, environment.host(), dependencies.loaders());
    dependencies.retain();
    Runnable unload =
        () -> {
          archive.close();
          dependencies.release();
        };
    Version version = new Version(source.name(), loader, dependencies, environment, unload);

    Providers direct =
        new Providers(
            archive.providersOf(AbstractApiClient.class), archive.providersOf(Tool.class), loader);
    List<String> plugins = archive.providersOf(Plugin.class);
    if (plugins.isEmpty()) {
      String id = archive.main().descriptor() == null ? source.stem() : archive.main().moduleName();
      version.candidates.add(new Candidate(id, () -> new Implied(id), direct));
    }
    for (String name : plugins) {
      version.candidates.add(
          new Candidate(source.stem(), () -> Providers.create(Plugin.class, name, loader), direct));
      // What the jar provides directly joins its first plugin alone.
      direct = Providers.none(loader);
    }
    return version;
  }

  /** Creates and registers each of its plugins. */
  void register() {
    for (Candidate candidate : candidates) {
      try {
        Map.Entry<String, Plugin> created =
            environment
                .threads()
                .call("constructor", loader, () -> withId(candidate.factory().call()));
        Registration registration = new Registration(created.getKey(), this, environment);
        outcomes.add(registration.run(created.getValue(), candidate.direct()));
      } catch (PluginFailure failure) {
        outcomes.add(failed(candidate.fallbackId(), failure));
      }
    }
  }

  /** Fails each of its plugins that wants a name which is taken. */
  void claim(Names.Claimant names) {
    outcomes.replaceAll(
        outcome -> {
          try {
            names.claim(outcome);
            return outcome;
          } catch (PluginFailure duplicate) {
            return failed(outcome.info().id(), duplicate);
          }
        });
  }

  private Outcome failed(String id, PluginFailure failure) {
    return Outcome.failed(id, source, failure, List.of(), environment);
  }

  private static Map.Entry<String, Plugin> withId(Plugin plugin) {
    String id = plugin.getId();
    if (!(plugin instanceof Implied) && !Names.isValid(id)) {
      throw new PluginFailure(
          "Its id \"%s\" is invalid; use letters, digits, underscores, dots and hyphens."
              .formatted(id));
    }
    return Map.entry(id, plugin);
  }

  String source() {
    return source;
  }

  ClassLoader classLoader() {
    return loader;
  }

  Lifetime lifetime() {
    return lifetime;
  }

  Dependencies dependencies() {
    return dependencies;
  }

  List<Outcome> outcomes() {
    return outcomes;
  }

  /**
   * Returns its mapper, which a version without tools never pays for. Only registering calls this.
   */
  PluginJson json() {
    if (json == null) {
      json = new PluginJson();
    }
    return json;
  }

  Stream<RegisteredClient> requiredClients() {
    return dependencies.visible().stream()
        .flatMap(required -> required.outcomes.stream())
        .map(Outcome::plugin)
        .filter(Objects::nonNull)
        .flatMap(plugin -> plugin.clients().stream());
  }
}
