package dev.sluice.core.config;

import dev.sluice.spi.Secret;
import dev.sluice.spi.host.Origin;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type of setting that holds one value.
 *
 * @param name what listings call it
 * @param expected what would do, to follow "must be"
 * @param parser throws an {@code IllegalArgumentException} or {@code ArithmeticException} to refuse
 */
record Scalar(String name, String expected, Function<String, Object> parser) {
  private static final Pattern SIZE = Pattern.compile("(?i)([\\d._]+)\\s*(?:([kmgt])(i?))?b");

  static Scalar of(Class<?> type) {
    if (type == String.class) {
      return new Scalar("text", "text in quotes", text -> text);
    } else if (type == Secret.class) {
      return new Scalar("secret", "text in quotes", text -> new Secret(text.strip()));
    } else if (type == int.class || type == Integer.class) {
      return new Scalar(
          "integer", "a whole number up to 2147483647", text -> number(text).intValueExact());
    } else if (type == short.class || type == Short.class) {
      return new Scalar(
          "integer", "a whole number up to 32767", text -> number(text).shortValueExact());
    } else if (type == long.class || type == Long.class) {
      return new Scalar("integer or size", "a whole number, or a size like 64MiB", Scalar::size);
    } else if (type == double.class || type == Double.class) {
      return new Scalar("number", "a number like 2.5", text -> number(text).doubleValue());
    } else if (type == float.class || type == Float.class) {
      return new Scalar("number", "a number like 2.5", text -> number(text).floatValue());
    } else if (type == BigDecimal.class) {
      return new Scalar("number", "a number like 2.5", Scalar::number);
    } else if (type == boolean.class || type == Boolean.class) {
      return new Scalar("boolean", "true or false", text -> choose(text, List.of(true, false)));
    } else if (type == Duration.class) {
      return new Scalar("duration", "a duration like 500ms, 50s or 6h", Durations::parse);
    } else if (type == URI.class) {
      return new Scalar(
          "URL",
          "a whole URL with its scheme, like https://host/path or http://host:8080",
          Scalar::url);
    } else if (type == Path.class) {
      return new Scalar("path", "a path in quotes", Path::of);
    } else if (type.isEnum()) {
      List<?> constants = Arrays.asList(type.getEnumConstants());
      String names = "one of " + Spelling.list(constants.stream().map(Scalar::label).toList());
      return new Scalar(names, names, text -> choose(text, constants));
    }
    throw new IllegalStateException("a setting cannot be of type " + type.getName());
  }

  private static BigDecimal number(String text) {
    return new BigDecimal(text.strip().replace("_", ""));
  }

  private static long size(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      return number(text).longValueExact();
    }
    String prefix = size.group(2);
    int power = prefix == null ? 0 : "kmgt".indexOf(prefix.toLowerCase(Locale.ROOT)) + 1;
    BigDecimal step = BigDecimal.valueOf("i".equalsIgnoreCase(size.group(3)) ? 1024 : 1000);
    return number(size.group(1)).multiply(step.pow(power)).toBigInteger().longValueExact();
  }

  private static URI url(String text) {
    URI url = URI.create(text.strip());
    // "localhost:8080" parses, as an opaque URI with the scheme "localhost".
    if (!url.isAbsolute() || url.isOpaque() || url.getPort() > Origin.HIGHEST_PORT) {
      throw new IllegalArgumentException("no scheme, or no such port");
    }
    return url;
  }

  private static Object choose(String text, List<?> choices) {
    String wanted = label(text.strip());
    return choices.stream()
        .filter(choice -> label(choice).equals(wanted))
        .findFirst()
        .orElseThrow(IllegalArgumentException::new);
  }

  private static String label(Object choice) {
    String name = choice instanceof Enum<?> constant ? constant.name() : choice.toString();
    return name.toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
