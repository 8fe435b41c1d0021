package dev.sluice.core.plugin;

import java.lang.module.ModuleDescriptor.Requires;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One name in the plugins folder: the version that serves for it, and its latest load. */
final class Slot {
  private Source source;

  /** Whether the source was opened, and that copy has not been handed over to load. */
  private boolean changed;

  /** Whether no load has ended since the source last changed. */
  private boolean untried = true;

  private @Nullable Loading loading;
  private @Nullable Archive opened;
  private @Nullable PluginFailure unreadable;
  private String module = "";
  private List<String> requires = List.of();

  private @Nullable Version serving;
  private String servedModule = "";
  private List<Outcome> latest = List.of();
  private @Nullable Outcome failedReplacement;

  Slot(Source source) {
    this.source = source;
    open();
  }

  /** Takes note of how the source looks now. */
  void see(Source now) {
    if (!now.equals(source)) {
      abandon();
      source = now;
      untried = true;
      open();
    }
  }

  /** Copies the source ahead of its turn, since what it requires decides when that is. */
  private void open() {
    changed = true;
    try {
      Archive archive = Archive.open(source);
      opened = archive;
      unreadable = null;
      module = archive.main().moduleName();
      requires = archive.requires().stream().map(Requires::name).toList();
    } catch (PluginFailure failure) {
      unreadable = failure;
    }
  }

  /** Hands over a private copy of the source, to be loaded. */
  Archive takeArchive() {
    if (!changed) {
      open();
    }
    changed = false;
    Archive archive = opened;
    opened = null;
    if (archive == null) {
      throw Objects.requireNonNull(unreadable);
    }
    return archive;
  }

  /** Begins to load, in place of any load that is under way. */
  void begin(Supplier<Version> preparation) {
    abandonLoading();
    loading = Loading.begin(preparation);
  }

  boolean isLoading() {
    return loading != null;
  }

  boolean hasFinishedLoading() {
    return loading != null && loading.isDone();
  }

  /**
   * Waits for the load to end, and hands over its version.
   *
   * @throws PluginFailure if there is none
   */
  Version takeLoaded() {
    Loading taken = Objects.requireNonNull(loading);
    loading = null;
    return taken.await();
  }

  /** Lets go of all that was opened or begun for a file which is no longer there. */
  void abandon() {
    abandonLoading();
    if (opened != null) {
      opened.close();
      opened = null;
    }
  }

  private void abandonLoading() {
    if (loading != null) {
      loading.abandon();
      loading = null;
    }
  }

  Source source() {
    return source;
  }

  String module() {
    return module;
  }

  String servedModule() {
    return servedModule;
  }

  @Nullable Version serving() {
    return serving;
  }

  /** Returns the modules that its file, or the version that serves for it, requires. */
  Set<String> requiredModules() {
    Set<String> modules = new TreeSet<>(requires);
    if (serving != null) {
      modules.addAll(serving.dependencies().modules());
    }
    return modules;
  }

  boolean hasChanged() {
    return changed;
  }

  /**
   * Returns whether a file has come in place of the one that serves, and no load of it has ended.
   */
  boolean isBeingReplaced() {
    return untried && serving != null;
  }

  boolean waitsForOthers() {
    return latest.stream().anyMatch(outcome -> outcome.blame() == Outcome.Blame.OTHER_PLUGINS);
  }

  /** Returns whether a new version would serve something, and lose no plugin that serves now. */
  boolean isImprovedBy(Version version) {
    List<String> active =
        outcomes().stream().filter(Outcome::isActive).map(each -> each.info().id()).toList();
    return version.outcomes().stream().anyMatch(Outcome::isActive)
        && version.outcomes().stream()
            .noneMatch(each -> !each.isActive() && active.contains(each.info().id()));
  }

  void serve(Version version) {
    untried = false;
    serving = version;
    servedModule = module;
    latest = version.outcomes();
    failedReplacement = null;
  }

  void fail(List<Outcome> outcomes) {
    untried = false;
    latest = outcomes.stream().filter(outcome -> !outcome.isActive()).toList();
    failedReplacement = latest.getFirst();
  }

  void stopServing() {
    serving = null;
    servedModule = "";
  }

  /** Returns how each of its plugins stands. */
  List<Outcome> outcomes() {
    Outcome failed = failedReplacement;
    if (serving == null || failed == null) {
      return latest;
    }
    return serving.outcomes().stream()
        .map(outcome -> outcome.isActive() ? outcome.despite(failed) : outcome)
        .toList();
  }
}
