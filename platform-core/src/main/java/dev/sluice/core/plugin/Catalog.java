package dev.sluice.core.plugin;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.ToolInfo;
import dev.sluice.spi.error.NotFoundException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** All plugins and tools at one moment. It never changes, so callers read it without a lock. */
final class Catalog {
  private final List<PluginInfo> plugins;
  private final List<LoadedPlugin> active;
  private final List<ToolInfo> tools;
  private final Map<String, LoadedTool> byName = new HashMap<>();

  Catalog(List<Outcome> outcomes) {
    List<Outcome> byId = new ArrayList<>(outcomes);
    byId.sort(Comparator.comparing(outcome -> outcome.info().id()));
    plugins = byId.stream().map(Outcome::info).toList();
    active = byId.stream().map(Outcome::plugin).filter(Objects::nonNull).toList();
    byId.forEach(each -> each.tools().forEach(tool -> byName.put(tool.info().name(), tool)));
    tools =
        byName.values().stream()
            .map(LoadedTool::info)
            .sorted(Comparator.comparing(ToolInfo::name))
            .toList();
  }

  List<PluginInfo> plugins() {
    return plugins;
  }

  List<LoadedPlugin> active() {
    return active;
  }

  List<ToolInfo> tools() {
    return tools;
  }

  LoadedTool tool(String name) throws NotFoundException {
    LoadedTool tool = byName.get(name);
    if (tool == null) {
      throw new NotFoundException(UnknownTool.explain(name, plugins, tools));
    }
    return tool;
  }
}
