package dev.sluice.core.plugin;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.PluginInfo.State;
import dev.sluice.core.SettingInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the loading of one plugin ended.
 *
 * @param plugin null unless it is active
 */
record Outcome(
    PluginInfo info, @Nullable LoadedPlugin plugin, List<LoadedTool> tools, Blame blame) {

  /** Who must act for a plugin that is not active. */
  enum Blame {
    NOBODY,
    PLUGIN,
    /** It is tried again whenever another plugin changes. */
    OTHER_PLUGINS,
    /** A key is mistyped or ill-typed, which stops a platform from starting. */
    SETTINGS
  }

  static Outcome failed(
      String id,
      String source,
      PluginFailure failure,
      List<SettingInfo> settings,
      Environment environment) {
    Blame blame = failure.isCausedByOthers() ? Blame.OTHER_PLUGINS : Blame.PLUGIN;
    return inactive(id, source, environment.redact(failure.problem()), List.of(), settings, blame);
  }

  /** Returns a plugin that needs setup if any settings are missing, and otherwise a failed one. */
  static Outcome inactive(
      String id,
      String source,
      String problem,
      List<String> missing,
      List<SettingInfo> settings,
      Blame blame) {
    State state = missing.isEmpty() ? State.FAILED : State.NEEDS_SETUP;
    PluginInfo info =
        new PluginInfo(id, source, state, problem, missing, List.of(), settings, List.of());
    return new Outcome(info, null, List.of(), blame);
  }

  boolean stoppedOverSettings() {
    return blame == Blame.SETTINGS || info.state() == State.NEEDS_SETUP;
  }

  boolean isActive() {
    return plugin != null;
  }

  /** Returns this, noting that it goes on serving only because its replacement did not load. */
  Outcome despite(Outcome replacement) {
    PluginInfo noted =
        new PluginInfo(
            info.id(),
            info.source(),
            info.state(),
            "The earlier version still serves, as its replacement did not load: "
                + replacement.info().problem(),
            replacement.info().missingSettings(),
            info.tools(),
            info.settings(),
            info.clients());
    return new Outcome(noted, plugin, tools, blame);
  }
}
