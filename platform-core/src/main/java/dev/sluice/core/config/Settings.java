package dev.sluice.core.config;

import dev.sluice.core.SettingsException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/**
 * The defaults, the file and the overrides, merged into one tree that never changes.
 *
 * <p>A section is checked, and its variables are expanded, only when someone binds it. Whatever the
 * operator got wrong is a {@link SettingsException}.
 */
public final class Settings {
  private final Map<?, ?> root;
  private final Map<String, String> environment;
  private final Secrets secrets = new Secrets();
  private final Set<String> boundKeys = new ConcurrentSkipListSet<>();

  private Settings(Map<?, ?> root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  /**
   * Reads the settings: overrides beat the file, which beats the defaults.
   *
   * @param defaults by dotted key, as text or as Java values
   * @param overrides likewise
   */
  public static Settings load(
      @Nullable Path file,
      Map<String, Object> defaults,
      Map<String, Object> overrides,
      Map<String, String> environment) {
    Map<Object, Object> root = new LinkedHashMap<>();
    defaults.forEach((key, value) -> merge(root, nest(key, value)));
    if (file != null) {
      merge(root, SettingsFile.read(file));
    }
    overrides.forEach((key, value) -> merge(root, nest(key, value)));
    return new Settings(root, environment);
  }

  /** Returns the secrets of all the sections that have been bound so far. */
  public Secrets secrets() {
    return secrets;
  }

  /**
   * Reads a section into a record, refusing keys that are unknown, ill-typed or missing.
   *
   * @param ignoredKeys keys of the section that someone else reads
   */
  public <T> T bind(String section, Class<T> type, String... ignoredKeys) {
    Binding<T> binding = read(Keys.split(section), type, List.of(ignoredKeys));
    T value = binding.value();
    if (value == null) {
      throw new SettingsException(binding.problem());
    }
    return value;
  }

  /**
   * Like {@link #bind}, but by the parts of a key, and it reports what is missing without throwing.
   */
  public <T> Binding<T> tryBind(List<String> path, Class<T> type) {
    return read(path, type, List.of());
  }

  private <T> Binding<T> read(List<String> path, Class<T> type, List<String> ignoredKeys) {
    Binding<T> binding =
        new SectionReader(environment, secrets)
            .read(Keys.join(path), table(path), type, ignoredKeys);
    binding.settings().forEach(setting -> boundKeys.add(setting.key()));
    return binding;
  }

  /** Returns the names that are set directly in a section, in alphabetical order. */
  public Set<String> keysIn(String section) {
    return namesIn(table(Keys.split(section)));
  }

  /** Like {@link #keysIn}, but refuses any that is a value and not a section. */
  public Set<String> sectionsUnder(String prefix) {
    table(Keys.split(prefix))
        .forEach(
            (name, value) -> SectionReader.asTable(Keys.child(prefix, name.toString()), value));
    return keysIn(prefix);
  }

  /**
   * Refuses anything at the top level but these sections. Call it once they are bound, and it can
   * also say where a stray key belongs.
   */
  public void refuseUnknownSections(Set<String> known) {
    for (String name : namesIn(root)) {
      if (!known.contains(name)) {
        String rest = firstKeyBelow(root.get(name));
        Optional<String> meant =
            boundKeys.stream()
                .filter(key -> key.endsWith("." + name + rest))
                .findFirst()
                .or(() -> Spelling.nearest(name, known).map(section -> section + rest));
        throw new SettingsException(
            "Unknown setting %s%s; %s"
                .formatted(
                    Keys.child("", name),
                    rest,
                    meant
                        .map(key -> "did you mean " + key + "?")
                        .orElse(
                            "every key belongs in one of the sections %s."
                                .formatted(Spelling.list(new TreeSet<>(known))))));
      }
    }
  }

  private Map<?, ?> table(List<String> path) {
    Map<?, ?> table = root;
    for (int i = 0; i < path.size(); i++) {
      table = SectionReader.asTable(Keys.join(path.subList(0, i + 1)), table.get(path.get(i)));
    }
    return table;
  }

  private static Set<String> namesIn(Map<?, ?> table) {
    Set<String> names = new TreeSet<>();
    table.keySet().forEach(name -> names.add(name.toString()));
    return names;
  }

  private static String firstKeyBelow(@Nullable Object value) {
    if (value instanceof Map<?, ?> table && !table.isEmpty()) {
      Map.Entry<?, ?> first = table.entrySet().iterator().next();
      return "." + Keys.child("", first.getKey().toString()) + firstKeyBelow(first.getValue());
    }
    return "";
  }

  private static Map<?, ?> nest(String key, Object value) {
    Object nested = value;
    for (String name : Keys.split(key).reversed()) {
      nested = Map.of(name, nested);
    }
    return (Map<?, ?>) nested;
  }

  private static void merge(Map<Object, Object> into, Map<?, ?> from) {
    from.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?> table) {
            Map<Object, Object> merged = new LinkedHashMap<>();
            if (into.get(name) instanceof Map<?, ?> earlier) {
              merged.putAll(earlier);
            }
            merge(merged, table);
            into.put(name, merged);
          } else {
            into.put(name, value);
          }
        });
  }
}
