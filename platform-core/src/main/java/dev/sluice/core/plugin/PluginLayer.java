package dev.sluice.core.plugin;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a modular plugin its own layer.
 *
 * <p>The author's descriptor was written before Shade added libraries to the jar, so the layer gets
 * an amended one. It is open, so that Jackson and the settings can reach its records. It reads all
 * that its class loader can find. It leaves out the packages that it takes from others, which would
 * be split. And it uses and provides what the bundled libraries list in {@code META-INF/services}.
 */
final class PluginLayer {
  private final ModuleDescriptor declared;
  private final JarContents jar;
  private final ModuleLayer hostLayer;
  private final List<Module> hostModules;

  PluginLayer(
      ModuleDescriptor declared, JarContents jar, ModuleLayer hostLayer, List<Module> hostModules) {
    this.declared = declared;
    this.jar = jar;
    this.hostLayer = hostLayer;
    this.hostModules = hostModules;
  }

  ModuleLayer define(ClassLoader loader, List<PluginClassLoader> required) {
    List<ModuleLayer> parents = new ArrayList<>();
    required.stream().map(PluginClassLoader::layer).filter(Objects::nonNull).forEach(parents::add);
    List<Module> plugins = parents.stream().flatMap(layer -> layer.modules().stream()).toList();
    parents.add(hostLayer);

    Configuration configuration =
        Configuration.resolve(
            new OneModule(amend(Stream.concat(hostModules.stream(), plugins.stream()).toList())),
            parents.stream().map(ModuleLayer::configuration).toList(),
            ModuleFinder.of(),
            Set.of(declared.name()));
    ModuleLayer.Controller controller =
        ModuleLayer.defineModules(configuration, parents, name -> loader);

    // Libraries in the plugin's folder, and required plain jars, are in unnamed modules.
    Module module = controller.layer().modules().iterator().next();
    controller.addReads(module, loader.getUnnamedModule());
    required.forEach(other -> controller.addReads(module, other.getUnnamedModule()));
    plugins.forEach(other -> controller.addReads(module, other));
    return controller.layer();
  }

  private ModuleDescriptor amend(List<Module> read) {
    ModuleDescriptor.Builder module = ModuleDescriptor.newOpenModule(declared.name());
    declared.version().ifPresent(module::version);
    read.forEach(other -> module.requires(other.getName()));
    Set<String> imported = packagesFrom(read);
    Set<String> own = ownPackages(imported);
    module.packages(own);
    declared.exports().stream()
        .filter(each -> own.contains(each.source()))
        .forEach(module::exports);
    addServices(module, own, imported);
    return module.build();
  }

  private static Set<String> packagesFrom(List<Module> read) {
    Set<String> packages = new HashSet<>();
    for (Module other : read) {
      other.getDescriptor().exports().stream()
          .filter(export -> !export.isQualified())
          .forEach(export -> packages.add(export.source()));
      if (other.getDescriptor().isAutomatic()) {
        packages.addAll(other.getPackages());
      }
    }
    return packages;
  }

  private Set<String> ownPackages(Set<String> imported) {
    Set<String> own = new HashSet<>(jar.packages());
    own.removeIf(name -> imported.contains(name) || !isLegalName(name));
    // Reading HttpClient, an automatic module, means reading every other automatic module too.
    hostLayer.modules().stream()
        .filter(other -> other.getDescriptor().isAutomatic())
        .forEach(other -> own.removeAll(other.getPackages()));
    return own;
  }

  private void addServices(ModuleDescriptor.Builder module, Set<String> own, Set<String> imported) {
    Set<String> services = new LinkedHashSet<>(declared.uses());
    services.addAll(jar.providers().keySet());
    for (String service : services) {
      String home = HostClasses.packageOf(service);
      if ((own.contains(home) || imported.contains(home)) && isLegalName(service)) {
        module.uses(service);
        List<String> providers =
            jar.providers().getOrDefault(service, Set.of()).stream()
                .filter(name -> own.contains(HostClasses.packageOf(name)))
                .toList();
        if (!providers.isEmpty()) {
          module.provides(service, providers);
        }
      }
    }
  }

  /** A library's package may have a name, such as {@code lang.enum}, that no module can hold. */
  private static boolean isLegalName(String name) {
    try {
      ModuleDescriptor.newModule(name);
      return true;
    } catch (IllegalArgumentException illegal) {
      return false;
    }
  }

  /** Finds the amended descriptor. Its content is the class loader's business. */
  private static final class OneModule extends ModuleReference implements ModuleFinder {
    OneModule(ModuleDescriptor descriptor) {
      super(descriptor, null);
    }

    @Override
    public Optional<ModuleReference> find(String name) {
      return name.equals(descriptor().name()) ? Optional.of(this) : Optional.empty();
    }

    @Override
    public Set<ModuleReference> findAll() {
      return Set.of(this);
    }

    @Override
    public ModuleReader open() {
      throw new UnsupportedOperationException("Read a plugin's files through its class loader");
    }
  }
}
