package dev.sluice.core.config;

import dev.sluice.spi.Secret;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The declared type of a setting: a section, a table, a list or a {@link Scalar}. */
record SettingType(Type declared) {
  Class<?> raw() {
    return switch (declared) {
      case Class<?> plain -> plain;
      case ParameterizedType generic -> (Class<?>) generic.getRawType();
      default -> throw new IllegalStateException("a setting cannot be of type " + declared);
    };
  }

  /** Returns a type argument. A raw type holds text. */
  SettingType argument(int index) {
    return new SettingType(
        declared instanceof ParameterizedType generic
            ? generic.getActualTypeArguments()[index]
            : String.class);
  }

  boolean isSection() {
    return raw().isRecord();
  }

  boolean isTable() {
    return raw() == Map.class;
  }

  boolean isList() {
    return raw() == List.class || raw() == Set.class;
  }

  boolean isText() {
    Class<?> raw = raw();
    return raw == String.class || raw == Secret.class || raw == URI.class || raw == Path.class;
  }

  boolean holdsSecrets() {
    return declared.getTypeName().contains(Secret.class.getName());
  }

  /** Returns what listings call it. */
  String name() {
    if (isList()) {
      return "list of " + argument(0).name();
    }
    if (isTable()) {
      return "table of " + argument(1).name();
    }
    return isSection() ? "section" : Scalar.of(raw()).name();
  }

  /** Returns what would do for a scalar, to follow "must be". */
  String expected() {
    return Scalar.of(raw()).expected();
  }

  /** Returns one value as this scalar type, or null if it is none. */
  @Nullable Object parse(Object value) {
    // A URI is parsed even so, since not every one is a whole URL.
    if (raw().isInstance(value) && raw() != URI.class) {
      return value;
    }
    // A number is not taken for text, because TOML has already dropped its zeros: 1.10 is 1.1.
    boolean fits =
        (value instanceof Number || value instanceof Boolean)
            ? !isText()
            : !(value instanceof Map || value instanceof Collection || value instanceof Secret);
    try {
      return fits ? Scalar.of(raw()).parser().apply(value.toString()) : null;
    } catch (IllegalArgumentException | ArithmeticException refused) {
      return null;
    }
  }
}
