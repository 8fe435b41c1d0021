package dev.sluice.core.config;

import dev.sluice.core.SettingsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dotted keys as TOML writes them: a part that itself holds a dot stands in quotes. */
public final class Keys {
  private static final Pattern PART =
      Pattern.compile("\\G(?:\"([^\"]+)\"|([^.\"]+))(?:\\.(?!$)|$)");
  private static final Pattern BARE = Pattern.compile("[\\w-]+");
  private static final Pattern WORD_BREAK =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  private Keys() {}

  static List<String> split(String key) {
    List<String> parts = new ArrayList<>();
    int end = -1;
    for (Matcher part = PART.matcher(key); part.find(); end = part.end()) {
      parts.add(part.group(1) != null ? part.group(1) : part.group(2).strip());
    }
    if (end != key.length()) {
      throw new SettingsException(
          "\"" + key + "\" is not a setting's key; write one like http.pool-size.");
    }
    return parts;
  }

  /** Returns the full key of a name in a section, which is empty at the top level. */
  public static String child(String section, String name) {
    String part = BARE.matcher(name).matches() ? name : '"' + name + '"';
    return section.isEmpty() ? part : section + "." + part;
  }

  static String join(List<String> path) {
    String key = "";
    for (String name : path) {
      key = child(key, name);
    }
    return key;
  }

  static String kebabCase(String javaName) {
    return WORD_BREAK.matcher(javaName).replaceAll("-").replace('_', '-').toLowerCase(Locale.ROOT);
  }
}
