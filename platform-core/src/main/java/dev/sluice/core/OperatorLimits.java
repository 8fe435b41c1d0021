package dev.sluice.core;

import dev.sluice.core.admission.Service;
import dev.sluice.core.config.Keys;
import dev.sluice.core.config.Settings;
import dev.sluice.core.limit.LimitSettings;
import dev.sluice.spi.Limit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code [limits.<service>]} sections, all checked at start-up, since a jar may be dropped in
 * later.
 */
final class OperatorLimits {
  private static final String SECTION = "limits";
  private static final Logger LOG = LoggerFactory.getLogger(OperatorLimits.class);

  private final Map<String, LimitSettings> byService = new TreeMap<>();

  OperatorLimits(Settings settings) {
    for (String service : settings.sectionsUnder(SECTION)) {
      LimitSettings section =
          settings.tryBind(List.of(SECTION, service), LimitSettings.class).value();
      if (section == null) {
        continue; // It lacks a variable, which stops each plugin that adds the service.
      }
      byService.put(service, section);
      try {
        section.over(List.of());
      } catch (IllegalArgumentException e) {
        throw new SettingsException(Keys.child(SECTION, service) + "." + e.getMessage() + ".");
      }
    }
  }

  List<Limit> inForce(String service, List<Limit> declared) {
    return byService.getOrDefault(service, LimitSettings.NONE).over(declared);
  }

  /**
   * Warns of each section that limits nothing. One named after a plugin that is not active is
   * expected.
   */
  void warnOfAbsent(List<Service> services, List<PluginInfo> plugins) {
    List<String> names = services.stream().map(Service::name).distinct().sorted().toList();
    for (String name : byService.keySet()) {
      boolean inactive =
          plugins.stream()
              .anyMatch(
                  plugin -> plugin.id().equals(name) && plugin.state() != PluginInfo.State.ACTIVE);
      if (!inactive && !names.contains(name)) {
        LOG.warn(
            "{} has no effect, as no active plugin adds that service. {}",
            Keys.child(SECTION, name),
            names.isEmpty()
                ? "There are no services."
                : "The services are: " + String.join(", ", names) + ".");
      }
    }
  }
}
