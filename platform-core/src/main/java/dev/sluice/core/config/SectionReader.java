package dev.sluice.core.config;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sluice.core.SettingInfo;
import dev.sluice.core.SettingsException;
import dev.sluice.core.config.Binding.Missing;
import dev.sluice.spi.Default;
import dev.sluice.spi.Secret;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads one section into a record, once.
 *
 * <p>A wrong setting is thrown at once. A missing one is noted and the reading goes on, so that a
 * mistake further down is still found and everything that is missing can be named together.
 */
final class SectionReader {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_]\\w*)}");

  private final Map<String, String> environment;
  private final Secrets secrets;
  private final List<Missing> missing = new ArrayList<>();
  private final List<SettingInfo> settings = new ArrayList<>();

  SectionReader(Map<String, String> environment, Secrets secrets) {
    this.environment = environment;
    this.secrets = secrets;
  }

  <T> Binding<T> read(String section, Map<?, ?> table, Class<T> type, List<String> ignored) {
    T value = type.cast(readRecord(section, table, type, ignored));
    return new Binding<>(value, List.copyOf(missing), List.copyOf(settings));
  }

  static Map<?, ?> asTable(String key, @Nullable Object value) {
    if (value == null || "".equals(value)) {
      return Map.of();
    }
    if (value instanceof Map<?, ?> table) {
      return table;
    }
    throw new SettingsException(
        "The setting %s is a section, not a value; set a key in it, as in %s.KEY."
            .formatted(key, key));
  }

  private @Nullable Object readRecord(
      String section, Map<?, ?> table, Class<?> type, List<String> ignored) {
    if (!type.isRecord()) {
      throw new IllegalStateException(
          "settings need a record, which " + type.getName() + " is not");
    }
    RecordComponent[] components = type.getRecordComponents();
    List<String> names = new ArrayList<>();
    Arrays.stream(components).forEach(component -> names.add(Keys.kebabCase(component.getName())));
    names.addAll(ignored);
    refuseUnknown(section, table, names);

    int missingBefore = missing.size();
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      String name = names.get(i);
      values[i] = readComponent(Keys.child(section, name), table.get(name), components[i]);
    }
    return missing.size() > missingBefore ? null : construct(section, type, values);
  }

  private static void refuseUnknown(String section, Map<?, ?> table, List<String> known) {
    for (Object key : table.keySet()) {
      String name = key.toString();
      if (!known.contains(name)) {
        String advice =
            Spelling.nearest(name, known)
                .map(nearest -> "did you mean " + Keys.child(section, nearest) + "?")
                .orElse(
                    known.isEmpty()
                        ? "remove it, as " + section + " takes no settings."
                        : "remove it, or use one of " + Spelling.list(known) + ".");
        throw new SettingsException("Unknown setting " + Keys.child(section, name) + "; " + advice);
      }
    }
  }

  private @Nullable Object readComponent(
      String key, @Nullable Object given, RecordComponent component) {
    SettingType declared = new SettingType(component.getGenericType());
    boolean isOptional = declared.raw() == Optional.class;
    SettingType type = isOptional ? declared.argument(0) : declared;
    Default fallback = component.getAnnotation(Default.class);
    boolean required =
        !isOptional
            && fallback == null
            && !Nullability.isMarked(component.getAnnotatedType(), component.getAccessor());

    int missingBefore = missing.size();
    Object value = given == null ? null : convert(key, given, type);
    boolean unset = value == null || (required && value instanceof String text && text.isBlank());
    if (unset && missing.size() == missingBefore) {
      if (fallback != null) {
        value = convert(key, fallback.value(), type);
      } else if (required && (type.isSection() || type.isTable())) {
        value = convert(key, Map.of(), type);
      } else if (required) {
        missing.add(new Missing(key, null));
      }
    }
    if (!type.isSection()) {
      JsonPropertyDescription description =
          component.getAccessor().getAnnotation(JsonPropertyDescription.class);
      settings.add(
          new SettingInfo(
              key,
              type.name(),
              required && !type.isTable(),
              fallback == null ? null : show(fallback.value(), type),
              given == null ? null : show(given, type),
              description == null ? null : description.value()));
    }
    return isOptional ? Optional.ofNullable(value) : value;
  }

  /** Returns null for a value that is blank, or that needs something which is missing. */
  private @Nullable Object convert(String key, Object given, SettingType type) {
    if (type.isSection()) {
      return readRecord(key, asTable(key, given), type.raw(), List.of());
    }
    if (type.isTable()) {
      return convertTable(key, asTable(key, given), type);
    }
    Object value = given instanceof String text ? expand(key, text) : given;
    if (value == null) {
      return null;
    }
    if (type.isList()) {
      List<Object> items = convertItems(key, value, type.argument(0));
      return type.raw() == Set.class
          ? Collections.unmodifiableSet(new LinkedHashSet<>(items))
          : items;
    }
    return convertScalar(key, given, value, type);
  }

  private Map<Object, Object> convertTable(String section, Map<?, ?> table, SettingType type) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : table.entrySet()) {
      String key = Keys.child(section, entry.getKey().toString());
      Object name = type.argument(0).parse(entry.getKey().toString());
      if (name == null) {
        throw new SettingsException(
            "Unknown setting %s; each key under %s must be %s."
                .formatted(key, section, type.argument(0).expected()));
      }
      Object value = convert(key, entry.getValue(), type.argument(1));
      if (value != null) {
        entries.put(name, value);
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  private List<Object> convertItems(String key, Object value, SettingType itemType) {
    List<@Nullable Object> items = new ArrayList<>();
    if (value instanceof Collection<?> array) {
      array.forEach(item -> items.add(convert(key, item, itemType)));
    } else if (value instanceof String text && !itemType.isSection()) {
      for (String item : text.split(",", -1)) {
        items.add(item.isBlank() ? null : convertScalar(key, null, item.strip(), itemType));
      }
    } else {
      items.add(convert(key, value, itemType));
    }
    return items.stream().filter(Objects::nonNull).toList();
  }

  /**
   * Converts one value, and learns any secret in it.
   *
   * @param written the value before its variables were expanded, to quote in a refusal
   */
  private @Nullable Object convertScalar(
      String key, @Nullable Object written, Object value, SettingType type) {
    if (value instanceof String text && text.isBlank() && type.raw() != String.class) {
      return null;
    }
    Object converted =
        type.parse(
            value instanceof String text && type.raw() == Path.class ? withHome(text) : value);
    if (converted == null) {
      boolean quotable = written != null && !type.isText() && !(written instanceof Map);
      throw new SettingsException(
          secrets.redact(
              "The setting %s must be %s%s; correct its value."
                  .formatted(key, type.expected(), quotable ? ", not " + written : "")));
    }
    if (converted instanceof Secret secret) {
      secrets.add(secret.reveal());
    } else if (converted instanceof URI || converted instanceof String) {
      secrets.addPasswordsIn(converted.toString());
    }
    return converted;
  }

  private String withHome(String path) {
    boolean inHome = path.equals("~") || path.startsWith("~/") || path.startsWith("~\\");
    return inHome
        ? environment.getOrDefault("HOME", System.getProperty("user.home")) + path.substring(1)
        : path;
  }

  private @Nullable String expand(String key, String text) {
    StringBuilder expanded = new StringBuilder();
    Matcher variable = VARIABLE.matcher(text);
    int missingBefore = missing.size();
    while (variable.find()) {
      boolean escaped = !variable.group(1).isEmpty();
      String value = escaped ? variable.group().substring(1) : environment.get(variable.group(2));
      if (value == null) {
        missing.add(new Missing(key, variable.group(2)));
      } else {
        variable.appendReplacement(expanded, Matcher.quoteReplacement(value));
      }
    }
    return missing.size() > missingBefore ? null : variable.appendTail(expanded).toString();
  }

  private Object construct(String section, Class<?> type, @Nullable Object[] values) {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(values);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IllegalArgumentException refusal) {
        String reason = secrets.redact(String.valueOf(refusal.getMessage())).replaceAll("\\.$", "");
        throw new SettingsException(
            reason.contains(section + ".")
                ? reason + "."
                : "The settings under %s cannot be used: %s.".formatted(section, reason));
      }
      throw new IllegalStateException(type.getName() + " threw " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(type.getName() + " cannot be constructed", e);
    }
  }

  private String show(Object given, SettingType type) {
    if (given instanceof String text && VARIABLE.matcher(text).matches()) {
      return text;
    }
    if (type.holdsSecrets()) {
      return Secret.MASK;
    }
    String shown =
        switch (given) {
          case Map<?, ?> table -> "{" + showAll(table.keySet(), type) + "}";
          case Collection<?> items -> showAll(items, type);
          default -> given.toString();
        };
    // A URL that could not be read, for want of a variable, has not given up its password.
    return secrets.redact(Secrets.USER_INFO.matcher(shown).replaceAll(Secret.MASK));
  }

  private String showAll(Collection<?> items, SettingType type) {
    return items.stream().map(item -> show(item, type)).collect(Collectors.joining(", "));
  }
}
