package dev.sluice.core.plugin;

import dev.sluice.spi.Plugin;
import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The version of the host's SPI. It is looked up only once a module needs it. */
final class SpiVersion {
  private @Nullable String own;

  /** Refuses a module that was compiled against a later major or minor version. */
  void refuseNewer(ModuleDescriptor.Requires requires) {
    if (requires.name().equals(HostClasses.SPI) && requires.compiledVersion().isPresent()) {
      String wanted = requires.compiledVersion().get().toString();
      if (!own().isEmpty() && majorAndMinor(wanted).compareTo(majorAndMinor(own())) > 0) {
        throw PluginFailure.builtForNewerSpi(wanted + ", not " + own());
      }
    }
  }

  private static ModuleDescriptor.Version majorAndMinor(String version) {
    return ModuleDescriptor.Version.parse(version.replaceFirst("^(\\d+\\.\\d+).*", "$1"));
  }

  /** Returns an empty text where the host was repackaged without its descriptor. */
  private String own() {
    if (own == null) {
      own =
          Optional.ofNullable(Plugin.class.getModule().getDescriptor())
              .or(SpiVersion::onTheClassPath)
              .flatMap(ModuleDescriptor::rawVersion)
              .orElse("");
    }
    return own;
  }

  private static Optional<ModuleDescriptor> onTheClassPath() {
    CodeSource code = Plugin.class.getProtectionDomain().getCodeSource();
    if (code == null || !code.getLocation().getProtocol().equals("file")) {
      return Optional.empty();
    }
    try {
      return ModuleFinder.of(Path.of(code.getLocation().toURI()))
          .find(HostClasses.SPI)
          .map(ModuleReference::descriptor);
    } catch (URISyntaxException | FindException repackaged) {
      return Optional.empty();
    }
  }
}
