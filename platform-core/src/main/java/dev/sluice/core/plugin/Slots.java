package dev.sluice.core.plugin;

import dev.sluice.core.config.Spelling;
import dev.sluice.spi.Plugin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Brings the loaded plugins into line with the folder. It is not thread-safe.
 *
 * <p>Sources take their names in the order of their files, each after what it requires. Slow loads
 * overlap, and may be left for {@link #resume}. A version that stops serving is only set aside:
 * callers can still reach it until the next catalog is published.
 */
final class Slots {
  private final Environment environment;
  private final List<Version> builtIn = new ArrayList<>();
  private final Map<String, Slot> byName = new TreeMap<>();
  private final Names names = new Names();
  private final List<Version> retired = new ArrayList<>();

  Slots(Environment environment) {
    this.environment = environment;
  }

  void addBuiltIn(Plugin plugin) {
    Version version = Version.ofBuiltIn(plugin, builtIn, environment);
    version.register();
    version.claim(names.claimant(null));
    names.take(version);
    builtIn.add(version);
  }

  /**
   * Loads, replaces and retires what has changed.
   *
   * @param patient whether to wait for slow loads
   */
  void update(List<Source> sources, boolean patient) {
    Set<String> gone = new HashSet<>(byName.keySet());
    for (Source source : sources) {
      gone.remove(source.name());
      byName.computeIfAbsent(source.name(), name -> new Slot(source)).see(source);
    }
    List<Slot> removed = gone.stream().map(byName::remove).toList();
    // A removed jar's successor may have come under another name, and must leave no gap.
    boolean losesAPlugin = removed.stream().anyMatch(slot -> slot.serving() != null);
    Pass pass = new Pass(patient || losesAPlugin, /* retries= */ true);
    for (Slot slot : removed) {
      slot.abandon();
      pass.retire(slot);
    }
    pass.run();
  }

  boolean canResume() {
    return byName.values().stream().anyMatch(Slot::hasFinishedLoading);
  }

  /** Takes up the slow loads that have ended. */
  void resume() {
    new Pass(/* patient= */ false, /* retries= */ false).run();
  }

  /** Returns how every plugin stands: the built-in ones, and then the folder's by file name. */
  List<Outcome> outcomes() {
    List<Outcome> outcomes = new ArrayList<>();
    builtIn.forEach(version -> outcomes.addAll(version.outcomes()));
    byName.values().forEach(slot -> outcomes.addAll(slot.outcomes()));
    return outcomes;
  }

  /** Lets go of the versions that were set aside. Each lives on until its last job ends. */
  void releaseRetired() {
    retired.forEach(version -> version.lifetime().release());
    retired.clear();
  }

  void releaseAll() {
    update(List.of(), false);
    retired.addAll(builtIn);
    builtIn.clear();
    releaseRetired();
  }

  private @Nullable Version serving(String module) {
    for (Slot slot : byName.values()) {
      if (slot.servedModule().equals(module)) {
        return slot.serving();
      }
    }
    return null;
  }

  /** One visit to every slot. */
  private final class Pass {
    private final boolean patient;
    private final boolean retries;
    private final Set<Slot> visited = new HashSet<>();

    /** The slots whose requirements are being visited. One that is met again closes a cycle. */
    private final Set<Slot> waiting = new HashSet<>();

    private final Set<Slot> begun = new HashSet<>();
    private final Set<String> changedModules = new HashSet<>();
    private boolean sawReplacement;

    /**
     * Prepares a pass.
     *
     * @param patient whether to wait for the loads that it begins
     * @param retries whether to load again what another plugin stood in the way of
     */
    Pass(boolean patient, boolean retries) {
      this.patient = patient;
      this.retries = retries;
    }

    void run() {
      for (Slot slot : byName.values()) {
        if (slot.hasChanged() && requiredBy(slot).isEmpty()) {
          begin(slot);
        }
      }
      byName.values().forEach(this::visit);
      // A replacement may give up a name that a slot earlier in the order is waiting for.
      if (sawReplacement && byName.values().stream().anyMatch(Slot::waitsForOthers)) {
        new Pass(patient, /* retries= */ true).run();
      }
    }

    private void visit(Slot slot) {
      if (!visited.add(slot)) {
        return;
      }
      List<Slot> required = requiredBy(slot);
      waiting.add(slot);
      required.forEach(this::visit);
      waiting.remove(slot);
      if (slot.hasChanged() ? required.stream().noneMatch(Slot::isLoading) : isOutdated(slot)) {
        begin(slot);
      }
      if (slot.hasFinishedLoading() || (patient && begun.contains(slot))) {
        finish(slot);
      }
    }

    private boolean isOutdated(Slot slot) {
      return (retries && slot.waitsForOthers() && !slot.isLoading())
          || !Collections.disjoint(slot.requiredModules(), changedModules);
    }

    private void begin(Slot slot) {
      begun.add(slot);
      slot.begin(() -> prepare(slot));
    }

    private void finish(Slot slot) {
      sawReplacement |= slot.isBeingReplaced();
      try {
        Version version = slot.takeLoaded();
        version.claim(names.claimant(slot.serving()));
        if (slot.isImprovedBy(version)) {
          retire(slot);
          names.take(version);
          slot.serve(version);
          changedModules.add(slot.servedModule());
          return;
        }
        version.lifetime().release();
        slot.fail(version.outcomes());
      } catch (PluginFailure failure) {
        Source source = slot.source();
        slot.fail(
            List.of(Outcome.failed(source.stem(), source.name(), failure, List.of(), environment)));
      }
      // The earlier version serves on, unless that would keep a withdrawn plugin in service.
      Version earlier = slot.serving();
      if (earlier != null
          && earlier.dependencies().modules().stream().anyMatch(name -> serving(name) == null)) {
        retire(slot);
      }
    }

    private Version prepare(Slot slot) {
      Archive archive = slot.takeArchive();
      try {
        Dependencies dependencies =
            Dependencies.of(archive, environment, Slots.this::serving, this::whyNotServed);
        return Version.of(slot.source(), archive, dependencies, environment);
      } catch (RuntimeException e) {
        archive.close();
        throw PluginFailure.of(e);
      }
    }

    void retire(Slot slot) {
      Version version = slot.serving();
      if (version != null) {
        changedModules.add(slot.servedModule());
        names.free(version);
        retired.add(version);
        slot.stopServing();
      }
    }

    private @Nullable String whyNotServed(String module) {
      List<Slot> holders = holdersOf(module);
      if (holders.isEmpty()) {
        return null;
      }
      Slot holder = holders.getFirst();
      if (waiting.contains(holder)) {
        return "which in turn requires this one; break the cycle";
      }
      List<String> missing =
          holder.outcomes().stream()
              .flatMap(each -> each.info().missingSettings().stream())
              .toList();
      String state =
          missing.isEmpty()
              ? "is not active; see to that first"
              : "is not active without "
                  + Spelling.list(missing)
                  + "; give that with --set KEY=VALUE or the settings file";
      return "whose plugin in " + holder.source().name() + " " + state;
    }

    private List<Slot> requiredBy(Slot slot) {
      return slot.requiredModules().stream()
          .filter(module -> !environment.host().hasModule(module))
          .flatMap(module -> holdersOf(module).stream())
          .toList();
    }

    private List<Slot> holdersOf(String module) {
      return byName.values().stream()
          .filter(slot -> slot.module().equals(module) || slot.servedModule().equals(module))
          .toList();
    }
  }
}
