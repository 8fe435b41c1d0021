package dev.sluice.core.model;

import dev.sluice.core.admission.Reports;
import dev.sluice.core.plugin.LoadedPlugin;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The provider of one kind of model: the plugin that the operator named, or else the only one. It
 * is chosen at each use, since plugins come and go.
 *
 * @param <M> the kind of model
 */
final class Choice<M> {
  private final String kind;
  private final String setting;
  private final Optional<String> wanted;
  private final Function<LoadedPlugin, @Nullable M> modelOf;
  private volatile List<LoadedPlugin> providers = List.of();

  /** Runs a provider's code. */
  interface Use<M, T> {
    T apply(String plugin, M model) throws LLMReadableCheckedException;
  }

  Choice(
      String kind,
      String setting,
      Optional<String> wanted,
      Function<LoadedPlugin, @Nullable M> modelOf) {
    this.kind = kind;
    this.setting = setting;
    this.wanted = wanted.filter(id -> !id.isBlank());
    this.modelOf = modelOf;
  }

  void offeredBy(List<LoadedPlugin> active) {
    providers = active.stream().filter(plugin -> modelOf.apply(plugin) != null).toList();
  }

  /** Uses the model, keeping its plugin loaded meanwhile. */
  <T> T use(Use<M, T> use) throws LLMReadableCheckedException {
    LoadedPlugin provider = retain();
    return provider.callAndRelease(
        () -> use.apply(provider.id(), Objects.requireNonNull(modelOf.apply(provider))));
  }

  private LoadedPlugin retain() throws LLMReadableCheckedException {
    LoadedPlugin provider = choose();
    while (!provider.retain()) {
      // A version is unloaded only once its successor is offered, or the platform has closed.
      LoadedPlugin successor = choose();
      if (successor.equals(provider)) {
        throw Reports.closed();
      }
      provider = successor;
    }
    return provider;
  }

  private LoadedPlugin choose() throws LLMReadableCheckedException {
    List<LoadedPlugin> offered = providers;
    List<LoadedPlugin> fitting =
        offered.stream().filter(plugin -> wanted.map(plugin.id()::equals).orElse(true)).toList();
    if (fitting.size() == 1) {
      return fitting.getFirst();
    }
    throw new LLMReadableCheckedException(
        "The tool needs %s, but %s.".formatted(kind, problem(offered)));
  }

  private String problem(List<LoadedPlugin> offered) {
    String ids = String.join(" or ", offered.stream().map(LoadedPlugin::id).sorted().toList());
    if (wanted.isPresent()) {
      return "%s is \"%s\", and no active plugin of that id offers one; the operator must set up that plugin%s"
          .formatted(setting, wanted.get(), offered.isEmpty() ? "" : ", or choose " + ids);
    }
    return offered.isEmpty()
        ? "no active plugin offers one; the operator must set up a provider, such as the plugin openai"
        : "several plugins offer one; the operator must set %s to %s".formatted(setting, ids);
  }
}
