package dev.sluice.launcher.cli;

import dev.sluice.core.Platform;
import dev.sluice.core.PluginInfo;
import dev.sluice.core.SettingInfo;
import dev.sluice.core.ToolInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** What a platform's plugins offer at one moment, as text and as JSON. */
public final class Catalog {
  private final List<PluginInfo> plugins;
  private final Map<String, List<ToolInfo>> toolsByPlugin;
  private final Map<String, List<String>> limitsByService;

  public Catalog(Platform platform) {
    plugins = platform.plugins();
    toolsByPlugin = platform.tools().stream().collect(Collectors.groupingBy(ToolInfo::plugin));
    limitsByService = platform.limits();
  }

  /** Returns a heading for each plugin, with its problem, tools, services and settings below. */
  public List<String> toLines() {
    List<String> lines = new ArrayList<>();
    for (PluginInfo plugin : plugins) {
      lines.add("%s: %s (%s)".formatted(plugin.id(), plugin.state().jsonName(), plugin.source()));
      if (plugin.problem() != null) {
        lines.add("  problem  " + plugin.problem());
      }
      toolsOf(plugin).forEach(tool -> lines.add("  tool     " + toText(tool)));
      plugin.clients().forEach(client -> lines.add("  service  " + toText(client)));
      plugin.settings().forEach(setting -> lines.add("  setting  " + toText(setting)));
    }
    return lines;
  }

  /** Returns every plugin with its tools, services and settings. */
  ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode all = json.putArray("plugins");
    for (PluginInfo plugin : plugins) {
      ObjectNode entry = all.addObject().put("id", plugin.id());
      entry.put("state", plugin.state().jsonName()).put("source", plugin.source());
      entry.put("problem", plugin.problem());
      plugin.missingSettings().forEach(entry.putArray("missingSettings")::add);
      toolsOf(plugin).stream().map(Catalog::summary).forEach(entry.putArray("tools")::add);
      addServicesAndSettings(plugin, entry);
    }
    return json;
  }

  /** Returns a tool with the services and settings of its plugin. */
  ObjectNode describe(ToolInfo tool) {
    ObjectNode json = summary(tool).put("plugin", tool.plugin());
    plugins.stream()
        .filter(plugin -> plugin.tools().contains(tool.name()))
        .forEach(plugin -> addServicesAndSettings(plugin, json));
    return json;
  }

  /** Returns a tool with its schemas. */
  public static ObjectNode summary(ToolInfo tool) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("name", tool.name())
        .put("description", tool.description())
        .put("readOnly", tool.readOnly())
        .put("idempotent", tool.idempotent())
        .set("inputSchema", tool.inputSchema())
        .set("outputSchema", tool.outputSchema());
  }

  /** Goes by the plugin's own list too, since a duplicate that failed has the same id. */
  private List<ToolInfo> toolsOf(PluginInfo plugin) {
    return toolsByPlugin.getOrDefault(plugin.id(), List.of()).stream()
        .filter(tool -> plugin.tools().contains(tool.name()))
        .toList();
  }

  private List<String> limitsOf(PluginInfo.ClientInfo client) {
    return limitsByService.getOrDefault(client.service(), List.of());
  }

  private static String toText(ToolInfo tool) {
    return tool.name() + ": " + tool.description().lines().findFirst().orElse("");
  }

  private String toText(PluginInfo.ClientInfo client) {
    List<String> limits = limitsOf(client);
    return "%s at %s: %s"
        .formatted(
            client.service(),
            client.baseUrl().isEmpty() ? "any host" : client.baseUrl(),
            limits.isEmpty() ? "no limits" : String.join(", ", limits));
  }

  private static String toText(SettingInfo setting) {
    if (setting.value() != null) {
      return setting.key() + " = " + setting.value();
    }
    String unset = setting.required() ? "required" : "optional";
    return "%s (%s, %s)%s"
        .formatted(
            setting.key(),
            setting.type(),
            setting.defaultValue() == null ? unset : "default " + setting.defaultValue(),
            setting.description() == null ? "" : ": " + setting.description());
  }

  private void addServicesAndSettings(PluginInfo plugin, ObjectNode json) {
    ArrayNode services = json.putArray("services");
    for (PluginInfo.ClientInfo client : plugin.clients()) {
      ObjectNode service = services.addObject().put("name", client.service());
      limitsOf(client).forEach(service.put("baseUrl", client.baseUrl()).putArray("limits")::add);
    }
    ArrayNode settings = json.putArray("settings");
    for (SettingInfo setting : plugin.settings()) {
      settings
          .addObject()
          .put("key", setting.key())
          .put("type", setting.type())
          .put("required", setting.required())
          .put("default", setting.defaultValue())
          .put("value", setting.value())
          .put("description", setting.description());
    }
  }
}
