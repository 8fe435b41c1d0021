package dev.sluice.core.plugin;

import java.lang.module.ModuleDescriptor.Requires;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The versions of other plugins that one version was loaded against.
 *
 * @param modules the names that it required them by
 * @param visible those versions, and what they pass on
 * @param passedOn what its own dependents see too, through {@code requires transitive}
 */
record Dependencies(Set<String> modules, List<Version> visible, List<Version> passedOn) {
  /**
   * Finds what an archive requires.
   *
   * @param serving gives the version that serves a module, if one does
   * @param absence explains why none does, or gives null if the folder has no such module at all
   */
  static Dependencies of(
      Archive archive,
      Environment environment,
      Function<String, @Nullable Version> serving,
      Function<String, @Nullable String> absence) {
    Set<String> modules = new LinkedHashSet<>();
    Set<Version> visible = new LinkedHashSet<>();
    List<Version> passedOn = new ArrayList<>();
    for (Requires requires : archive.requires()) {
      String name = requires.name();
      environment.spi().refuseNewer(requires);
      if (environment.host().hasModule(name)) {
        continue;
      }
      Version version = serving.apply(name);
      if (version != null) {
        List<Version> gained = new ArrayList<>(version.dependencies().passedOn());
        gained.addFirst(version);
        modules.add(name);
        visible.addAll(gained);
        if (requires.modifiers().contains(Requires.Modifier.TRANSITIVE)) {
          passedOn.addAll(gained);
        }
      } else if (!requires.modifiers().contains(Requires.Modifier.STATIC)
          && !archive.bundles(name)) {
        throw missing(name, absence.apply(name));
      }
    }
    return new Dependencies(modules, List.copyOf(visible), passedOn);
  }

  List<PluginClassLoader> loaders() {
    return visible.stream().map(version -> (PluginClassLoader) version.classLoader()).toList();
  }

  /** Cannot fail, since each of them is serving, or is held by one that is. */
  void retain() {
    visible.forEach(version -> version.lifetime().retain());
  }

  void release() {
    visible.forEach(version -> version.lifetime().release());
  }

  private static PluginFailure missing(String module, @Nullable String absence) {
    String why;
    if (absence != null) {
      why = absence;
    } else if (HostClasses.isJdk(module)) {
      why = "which this JVM has not loaded; add --add-modules=" + module + " to JAVA_OPTS";
    } else {
      why =
          "which is missing; add the plugin that has it or, if it is a library, shade it in and declare it \"requires static\"";
    }
    return PluginFailure.causedByOthers("It requires the module " + module + ", " + why + ".");
  }
}
