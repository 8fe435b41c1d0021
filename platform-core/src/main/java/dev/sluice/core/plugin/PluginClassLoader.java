package dev.sluice.core.plugin;

import java.lang.module.ModuleDescriptor;
import java.net.URL;
import java.security.SecureClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loads one version of a plugin, modular or plain.
 *
 * <p>A class comes from the host if plugins share it, else from a required plugin that exports it,
 * else from the plugin's own jars, else from the rest of a required plugin. So a bundled copy never
 * shadows a type that crosses the border, and two versions of a library never meet.
 */
final class PluginClassLoader extends SecureClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final Archive archive;
  private final HostClasses host;
  private final List<PluginClassLoader> required;
  private final Set<String> exported = new HashSet<>();
  private final @Nullable ModuleLayer layer;

  PluginClassLoader(
      String name, Archive archive, HostClasses host, List<PluginClassLoader> required) {
    super(name, getPlatformClassLoader());
    this.archive = archive;
    this.host = host;
    this.required = required;
    ModuleDescriptor declared = archive.main().descriptor();
    ModuleLayer hostLayer = host.layer();
    if (declared != null) {
      declared.exports().forEach(export -> exported.add(export.source()));
    }
    layer =
        declared == null || hostLayer == null
            ? null
            : new PluginLayer(declared, archive.main(), hostLayer, host.modulesIn(hostLayer))
                .define(this, required);
  }

  /** Returns the plugin's own layer, if it is a module and so is the host. */
  @Nullable ModuleLayer layer() {
    return layer;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> found = host.find(name);
    if (found == null) {
      found = findRequired(name, /* exportedOnly= */ true);
    }
    if (found == null) {
      found = findOwn(name);
    }
    if (found == null) {
      found = findRequired(name, /* exportedOnly= */ false);
    }
    if (found == null) {
      throw new ClassNotFoundException(name);
    }
    return found;
  }

  @Override
  protected @Nullable Class<?> findClass(@Nullable String module, String name) {
    return findOwn(name);
  }

  @Override
  protected @Nullable URL findResource(@Nullable String module, String name) {
    return findResource(name);
  }

  @Override
  protected @Nullable URL findResource(String name) {
    Enumeration<URL> found = findResources(name);
    return found.hasMoreElements() ? found.nextElement() : null;
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    return Collections.enumeration(
        archive.jars().stream().map(jar -> jar.find(name)).filter(Objects::nonNull).toList());
  }

  private @Nullable Class<?> findRequired(String name, boolean exportedOnly) {
    for (PluginClassLoader other : required) {
      if (!exportedOnly || other.exported.contains(HostClasses.packageOf(name))) {
        Class<?> found = other.findOwn(name);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private @Nullable Class<?> findOwn(String name) {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String entry = name.replace('.', '/') + ".class";
      for (PrivateJar jar : archive.jars()) {
        byte[] bytes = jar.read(entry);
        if (bytes != null) {
          describePackage(HostClasses.packageOf(name), jar);
          return defineClass(name, bytes, 0, bytes.length, jar.codeSource());
        }
      }
      return null;
    }
  }

  /** Libraries read their own version from their package, for a User-Agent or a log line. */
  private synchronized void describePackage(String name, PrivateJar jar) {
    if (getDefinedPackage(name) == null) {
      String title = jar.attribute("Implementation-Title");
      String version = jar.attribute("Implementation-Version");
      definePackage(name, null, null, null, title, version, null, null);
    }
  }
}
