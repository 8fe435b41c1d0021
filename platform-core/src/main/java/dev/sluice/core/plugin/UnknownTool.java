package dev.sluice.core.plugin;

import static java.util.stream.Collectors.joining;

import dev.sluice.core.PluginInfo;
import dev.sluice.core.ToolInfo;
import dev.sluice.core.config.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Words the failure for a tool that is not there, which may be in a plugin that is not active. */
final class UnknownTool {
  private static final int LONGEST_QUOTE = 128;
  private static final Pattern WORD_BREAK = Pattern.compile("[_.-]");

  /** A plugin's problem is its cause, then this, then its remedy. */
  private static final String BEFORE_REMEDY = "; ";

  private UnknownTool() {}

  static String explain(String name, List<PluginInfo> plugins, List<ToolInfo> tools) {
    String quoted = name.substring(0, Math.min(name.length(), LONGEST_QUOTE));
    List<PluginInfo> inactive =
        plugins.stream()
            .filter(plugin -> plugin.state() != PluginInfo.State.ACTIVE)
            .sorted(Comparator.comparing(plugin -> !resembles(quoted, plugin)))
            .toList();
    String hint =
        inactive.isEmpty()
            ? ""
            : inactive.stream()
                .map(UnknownTool::whyInactive)
                .collect(joining("; ", " (it may be in a plugin that is not active: ", ")"));
    String advice = advice(quoted, inactive, tools.stream().map(ToolInfo::name).toList());
    return "There is no tool named \"" + quoted + "\"" + hint + "; " + advice;
  }

  /** Returns the next step, given the plugins that are not active with the likeliest first. */
  private static String advice(String name, List<PluginInfo> inactive, List<String> known) {
    if (!inactive.isEmpty() && resembles(name, inactive.getFirst())) {
      PluginInfo likely = inactive.getFirst();
      return "for " + likely.id() + ", " + remedy(String.valueOf(likely.problem()));
    }
    Optional<String> nearest = Spelling.nearest(name, known);
    if (nearest.isPresent()) {
      return "did you mean " + nearest.get() + "?";
    }
    String others = "use one of " + Spelling.list(known) + ".";
    if (inactive.stream().anyMatch(plugin -> plugin.state() == PluginInfo.State.NEEDS_SETUP)) {
      return "give what is missing with --set KEY=VALUE, the settings file or the environment"
          + (known.isEmpty() ? "." : ", or " + others);
    }
    return known.isEmpty() ? "put a working plugin's jar into the plugins folder." : others;
  }

  /** A plugin that is not active has named no tools, but they often share a word with its id. */
  private static boolean resembles(String tool, PluginInfo plugin) {
    return WORD_BREAK
        .splitAsStream(tool)
        .anyMatch(word -> Spelling.nearest(word, List.of(plugin.id())).isPresent());
  }

  private static String whyInactive(PluginInfo plugin) {
    String state = plugin.state() == PluginInfo.State.FAILED ? " failed" : " needs setup";
    return plugin.id() + state + ", as " + cause(String.valueOf(plugin.problem()));
  }

  /** Returns a problem without its remedy, as a clause. */
  private static String cause(String problem) {
    int remedy = problem.lastIndexOf(BEFORE_REMEDY);
    String cause = remedy < 0 ? problem.replaceFirst("\\.$", "") : problem.substring(0, remedy);
    return cause.matches("(It|Its|The|A|Unknown) .*")
        ? Character.toLowerCase(cause.charAt(0)) + cause.substring(1)
        : cause;
  }

  private static String remedy(String problem) {
    return problem.substring(problem.lastIndexOf(BEFORE_REMEDY) + 1).strip();
  }
}
