package dev.sluice.launcher.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A call's input as it was typed: one JSON text, or any number of {@code key=value}. */
sealed interface TypedInput {
  /** Returns the input for a tool with these fields. */
  JsonNode toJson(InputFields fields);

  /**
   * Checks what can be checked without knowing the tool.
   *
   * @throws UsageException if the arguments are neither form
   */
  static TypedInput parse(List<String> arguments) {
    if (arguments.stream().noneMatch(argument -> argument.matches("(?s)\\s*[{\\[].*"))) {
      return Pairs.parse(arguments);
    }
    if (arguments.size() > 1) {
      throw new UsageException(
          "JSON input must be the only argument after the tool; put all of it in single quotes.");
    }
    return Json.parse(arguments.getFirst());
  }

  record Json(JsonNode value) implements TypedInput {
    static Json parse(String text) {
      try {
        return new Json(JsonText.parse(text));
      } catch (JacksonException e) {
        TokenStreamLocation at = e.getLocation();
        throw new UsageException(
            "The input is not valid JSON%s (%s); write it like '{\"key\": \"value\"}', or as key=value."
                .formatted(
                    at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr(),
                    JsonText.cause(e)));
      }
    }

    @Override
    public JsonNode toJson(InputFields fields) {
      return value;
    }
  }

  record Pairs(List<Assignment> pairs) implements TypedInput {
    static Pairs parse(List<String> arguments) {
      return new Pairs(
          arguments.stream()
              .map(argument -> Assignment.parse(argument).orElseThrow(() -> notAPair(argument)))
              .toList());
    }

    @Override
    public JsonNode toJson(InputFields fields) {
      ObjectNode input = JsonNodeFactory.instance.objectNode();
      pairs.stream()
          .collect(
              groupingBy(Assignment::key, LinkedHashMap::new, mapping(Assignment::value, toList())))
          .forEach(
              (key, texts) -> value(fields, key, texts).ifPresent(value -> input.set(key, value)));
      return input;
    }

    /** A key may be repeated to add to a list. A text that is no list itself is then one item. */
    private static Optional<JsonNode> value(InputFields fields, String key, List<String> texts) {
      boolean list = fields.takesList(key);
      if (texts.size() == 1) {
        Optional<JsonNode> value = fields.convert(key, texts.getFirst());
        if (list && value.filter(JsonNode::isString).isPresent()) {
          throw new UsageException(
              "The items of %1$s are unclear; write %1$s=a,b with no spaces, or JSON like %1$s='[\"a, b\"]'."
                  .formatted(key));
        }
        return value;
      }
      if (!list) {
        throw new UsageException(
            "The field %s is given twice, but takes no list; give it once.".formatted(key));
      }
      ArrayNode items = JsonNodeFactory.instance.arrayNode();
      texts.stream()
          .flatMap(text -> fields.convert(key, text).stream())
          .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
          .forEach(items::add);
      return Optional.of(items);
    }

    private static UsageException notAPair(String argument) {
      return new UsageException(
          "'%s' is neither key=value nor a JSON object; quote a value that has spaces, as in address=\"1 Main St\"."
              .formatted(argument));
    }
  }
}
