package dev.sluice.launcher.cli;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Turns texts into the values that a tool's schema asks for.
 *
 * <p>The schema decides and the text never does, so {@code 01220} stays text in a text field. A
 * text that does not fit its field is left as text, to be refused by name.
 */
public final class InputFields {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,100}");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})([eE][+-]?\\d{1,3})?");

  private final JsonNode schema;

  /** Takes a tool's input schema. */
  public InputFields(JsonNode schema) {
    this.schema = schema;
  }

  /** Returns the names of the fields, in the schema's order. */
  public List<String> names() {
    return List.copyOf(schema.path("properties").propertyNames());
  }

  /** Returns whether a field must be given. */
  public boolean isRequired(String field) {
    return schema.path("required").valueStream().anyMatch(name -> field.equals(name.asString()));
  }

  /** Returns whether the tool takes fields under names of the caller's choice, as a map does. */
  public boolean takesAnyName() {
    JsonNode others = schema.path("additionalProperties");
    return others.isObject() || others.asBoolean(schema.path("properties").isEmpty());
  }

  /** Returns the JSON Schema types that a field takes; none where it takes anything. */
  public Set<String> types(String field) {
    return typesOf(schemaOf(field));
  }

  /** Returns whether a text for a field is read as a list. */
  boolean takesList(String field) {
    return types(field).contains("array") && !takesText(schemaOf(field));
  }

  /** Returns a field's value, or nothing for a blank text where the field takes no text. */
  public Optional<JsonNode> convert(String field, String text) {
    JsonNode part = schemaOf(field);
    return text.isBlank() && !takesText(part) ? Optional.empty() : Optional.of(value(part, text));
  }

  private JsonNode value(JsonNode part, String text) {
    Optional<JsonNode> parsed = takesText(part) ? Optional.empty() : parse(part, text.strip());
    return parsed.orElseGet(() -> JSON.stringNode(text));
  }

  private Optional<JsonNode> parse(JsonNode part, String text) {
    Set<String> types = typesOf(part);
    if (types.contains("integer") || types.contains("number")) {
      if (WHOLE.matcher(text).matches()) {
        return Optional.of(JSON.numberNode(new BigInteger(text)));
      }
      if (DECIMAL.matcher(text).matches()) {
        return Optional.of(JSON.numberNode(new BigDecimal(text)));
      }
    }
    String word = text.toLowerCase(Locale.ROOT);
    if (types.contains("boolean") && (word.equals("true") || word.equals("false"))) {
      return Optional.of(JSON.booleanNode(word.equals("true")));
    }
    if (types.contains("array") && !text.startsWith("[")) {
      return parseItems(itemsOf(part), text);
    }
    try {
      return types.contains("array") || types.contains("object")
          ? Optional.of(JsonText.parse(text))
          : Optional.empty();
    } catch (JacksonException notJson) {
      return Optional.empty();
    }
  }

  /** Reads {@code a,b}. Free text with both commas and spaces may be one item or several. */
  private Optional<JsonNode> parseItems(JsonNode item, String text) {
    if (typesOf(item).contains("array")) {
      return Optional.empty();
    }
    if (!text.contains(",") || typesOf(item).contains("object")) {
      return Optional.of(JSON.arrayNode().add(value(item, text)));
    }
    boolean freeText = takesText(item) && alternatives(item).noneMatch(one -> one.has("enum"));
    if (freeText && text.contains(" ")) {
      return Optional.empty();
    }
    ArrayNode items = JSON.arrayNode();
    for (String one : text.split(",", -1)) {
      if (!one.isBlank()) {
        items.add(value(item, one.strip()));
      }
    }
    return Optional.of(items);
  }

  private JsonNode schemaOf(String field) {
    JsonNode declared = schema.path("properties").path(field);
    return declared.isMissingNode() ? schema.path("additionalProperties") : declared;
  }

  private JsonNode itemsOf(JsonNode list) {
    return alternatives(list)
        .flatMap(one -> one.optional("items").stream())
        .findFirst()
        .orElse(JSON.missingNode());
  }

  private boolean takesText(JsonNode part) {
    Set<String> types = typesOf(part);
    return types.isEmpty() || types.contains("string");
  }

  private Set<String> typesOf(JsonNode part) {
    return alternatives(part)
        .map(one -> one.path("type"))
        .flatMap(type -> type.isString() ? Stream.of(type) : type.valueStream())
        .map(JsonNode::asString)
        .filter(type -> !type.equals("null"))
        .collect(Collectors.toUnmodifiableSet());
  }

  private Stream<JsonNode> alternatives(JsonNode part) {
    if (part.has("$ref")) {
      return alternatives(schema.at(part.path("$ref").asString().substring("#".length())));
    }
    return Stream.concat(
        Stream.of(part), part.path("anyOf").valueStream().flatMap(this::alternatives));
  }
}
