package dev.sluice.core.plugin;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The plugin ids, tool names and store types that are taken. Whoever has one first keeps it. */
final class Names {
  private static final Pattern VALID = Pattern.compile("[\\w.-]{1,128}");

  private final Map<String, Version> owners = new HashMap<>();

  /** Checks the names of a version that is loading. Its predecessor's names are free to it. */
  final class Claimant {
    private final @Nullable Version predecessor;
    private final Set<String> claimed = new HashSet<>();

    private Claimant(@Nullable Version predecessor) {
      this.predecessor = predecessor;
    }

    void claim(Outcome outcome) {
      if (outcome.stoppedOverSettings()) {
        // Settings under a taken id are the other plugin's, and no mistake of the operator's.
        refuseTaken("plugin id " + outcome.info().id());
      }
      List<String> names = namesOf(outcome);
      names.forEach(this::refuseTaken);
      claimed.addAll(names);
    }

    private void refuseTaken(String name) {
      Version owner = owners.get(name);
      if (owner != null && !owner.equals(predecessor)) {
        throw PluginFailure.causedByOthers(
            "It has the duplicate %s, which %s already has; remove or rename one of the two."
                .formatted(name, owner.source()));
      }
      if (claimed.contains(name)) {
        throw new PluginFailure(
            "It has the duplicate " + name + " within its own jar; rename one of the two.");
      }
    }
  }

  /** Returns whether a text can be a plugin's id or a tool's name. */
  static boolean isValid(@Nullable String name) {
    return name != null && VALID.matcher(name).matches();
  }

  Claimant claimant(@Nullable Version predecessor) {
    return new Claimant(predecessor);
  }

  void take(Version version) {
    version.outcomes().forEach(each -> namesOf(each).forEach(name -> owners.put(name, version)));
  }

  void free(Version version) {
    version.outcomes().forEach(each -> namesOf(each).forEach(owners::remove));
  }

  private static List<String> namesOf(Outcome outcome) {
    List<String> names = new ArrayList<>();
    LoadedPlugin plugin = outcome.plugin();
    if (plugin != null) {
      names.add("plugin id " + plugin.id());
      outcome.info().tools().forEach(tool -> names.add("tool name " + tool));
      plugin.limitStores().keySet().forEach(type -> names.add("store type " + type));
    }
    return names;
  }
}
