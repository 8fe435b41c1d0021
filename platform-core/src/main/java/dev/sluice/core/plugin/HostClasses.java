package dev.sluice.core.plugin;

import dev.sluice.spi.Plugin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a plugin takes from the host: the JDK, the SPI, and the libraries in the SPI's signatures.
 */
final class HostClasses {
  static final String SPI = "dev.sluice.spi";

  private static final List<String> SHARED_PACKAGES =
      List.of(
          SPI + ".",
          "com.fasterxml.jackson.annotation.",
          "org.apache.hc.",
          "org.jspecify.",
          "org.slf4j.",
          "tools.jackson.core.",
          "tools.jackson.databind.");
  private static final Set<String> SHARED_MODULES =
      Set.of(
          SPI,
          "com.fasterxml.jackson.annotation",
          "org.apache.httpcomponents.client5.httpclient5",
          "org.apache.httpcomponents.core5.httpcore5",
          "org.apache.httpcomponents.core5.httpcore5.h2",
          "org.jspecify",
          "org.slf4j",
          "tools.jackson.core",
          "tools.jackson.databind");

  // The platform class loader is no shortcut to these: it also finds all of the module path.
  private final Map<String, Module> jdkPackages = new HashMap<>();
  private final List<Module> jdkModules = new ArrayList<>();

  HostClasses() {
    for (Module module : ModuleLayer.boot().modules()) {
      if (isJdk(module.getName())) {
        jdkModules.add(module);
        module.getPackages().forEach(name -> jdkPackages.put(name, module));
      }
    }
  }

  static boolean isJdk(String module) {
    return module.startsWith("java.") || module.startsWith("jdk.");
  }

  static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('.')));
  }

  /** Returns the layer that holds the SPI, or null when the host is on the class path. */
  @Nullable ModuleLayer layer() {
    return Plugin.class.getModule().getLayer();
  }

  boolean hasModule(String name) {
    return SHARED_MODULES.contains(name)
        || (isJdk(name) && ModuleLayer.boot().findModule(name).isPresent());
  }

  /** Returns the modules of a layer and its ancestors that plugins may read. */
  List<Module> modulesIn(ModuleLayer layer) {
    List<Module> modules = new ArrayList<>(jdkModules);
    SHARED_MODULES.forEach(name -> layer.findModule(name).ifPresent(modules::add));
    return modules;
  }

  /** Returns the host's class if plugins share it, and otherwise null. */
  @Nullable Class<?> find(String name) throws ClassNotFoundException {
    Module jdk = jdkPackages.get(packageOf(name));
    if (jdk != null) {
      return Class.forName(jdk, name);
    }
    for (String shared : SHARED_PACKAGES) {
      if (name.startsWith(shared)) {
        return findShared(name);
      }
    }
    return null;
  }

  private static @Nullable Class<?> findShared(String name) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, Plugin.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      // An add-on such as org.slf4j.bridge may come with the plugin, but a piece of SPI may not.
      if (name.startsWith(SPI + ".")) {
        throw e;
      }
      return null;
    }
  }
}
