package dev.sluice.launcher.batch.input;

import static java.util.stream.Collectors.toSet;

import dev.sluice.launcher.cli.Assignment;
import dev.sluice.launcher.cli.InputFields;
import dev.sluice.launcher.cli.UsageException;
import dev.sluice.spi.error.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a tool's input from a row: each field from its {@code --map}, or the column of its name.
 */
public final class Mapping {
  /** Web pages and some spreadsheets write it for the hyphen. */
  private static final char TYPESET_MINUS = '\u2212';

  private final InputFields schema;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Map<String, String> columnsByKey = new LinkedHashMap<>();
  private final DecimalMarks marks = new DecimalMarks();

  /** A field of the tool. It is {@code mapped} if the user named it. */
  private record Field(
      String name, Template template, Set<String> types, boolean required, boolean mapped) {
    boolean takesText() {
      return types.isEmpty() || types.contains("string");
    }

    boolean takesNumbers() {
      return types.contains("number") || types.contains("integer");
    }
  }

  /** Takes the tool's fields and each {@code --map} as it was typed. */
  public Mapping(InputFields schema, List<String> maps) {
    this.schema = schema;
    schema.names().forEach(name -> fields.put(name, field(name, Template.ofColumn(name), false)));
    maps.forEach(this::map);
    for (Field field : fields.values()) {
      field.template().columns().forEach(name -> columnsByKey.putIfAbsent(Text.key(name), name));
    }
  }

  /**
   * Returns the tool's input.
   *
   * @param header the table's, or null for JSON Lines
   */
  public ObjectNode apply(Row row, @Nullable Header header) throws InvalidInputException {
    if (row.fault() != null) {
      throw row.refusal(row.fault());
    }
    ObjectNode input = JsonNodeFactory.instance.objectNode();
    for (Field field : fields.values()) {
      fill(input, field, row, header);
    }
    if (schema.takesAnyName()) {
      for (String name : row.value().propertyNames()) {
        if (nameFor(name) == null && !fields.containsKey(name)) {
          fill(input, field(name, Template.ofColumn(name), false), row, header);
        }
      }
    }
    return input;
  }

  /** Returns the name under which a column is used, or null if it is not. */
  @Nullable String nameFor(String title) {
    return columnsByKey.get(Text.key(title));
  }

  /** Returns whether a table with these columns has what the tool needs. */
  boolean isFilledBy(List<String> titles) {
    return missingFrom(titles).isEmpty();
  }

  /** Returns the needed columns that are absent, or all optional ones if not one is there. */
  List<String> missingFrom(List<String> titles) {
    Set<String> present = titles.stream().map(Text::key).collect(toSet());
    List<String> missing =
        fields.values().stream()
            .filter(field -> field.required() || field.mapped())
            .flatMap(field -> field.template().columns().stream())
            .filter(column -> !present.contains(Text.key(column)))
            .distinct()
            .toList();
    boolean usesNone = columnsByKey.keySet().stream().noneMatch(present::contains);
    return missing.isEmpty() && usesNone && !schema.takesAnyName()
        ? List.copyOf(columnsByKey.values())
        : missing;
  }

  /** Refuses {@code --map address=street}, which would ask the same of every row. */
  void refuseForgottenBraces(Header header) {
    for (Field field : fields.values()) {
      String constant = field.template().constants().getFirst();
      if (columnsByKey.isEmpty() && header.keys().contains(constant)) {
        throw new UsageException(
            "Every row would get the text %2$s; for the column, write --map '%1$s={%2$s}'."
                .formatted(field.name(), constant));
      }
    }
  }

  private void map(String typed) {
    Assignment map =
        Assignment.parse(typed)
            .orElseThrow(
                () ->
                    new UsageException(
                        "--map needs a field and its text, like 'address={street}, {city}'."));
    String name =
        schema.names().stream()
            .filter(known -> !fields.containsKey(map.key()) && known.equalsIgnoreCase(map.key()))
            .findFirst()
            .orElse(map.key());
    if (!fields.containsKey(name) && !schema.takesAnyName()) {
      throw new UsageException(
          "--map names the field %s, but the tool has only %s.".formatted(name, schema.names()));
    }
    Field replaced = fields.put(name, field(name, Template.parse(map.value()), true));
    if (replaced != null && replaced.mapped()) {
      throw new UsageException("--map names the field %s twice; name it once.".formatted(name));
    }
  }

  private Field field(String name, Template template, boolean mapped) {
    return new Field(name, template, schema.types(name), schema.isRequired(name), mapped);
  }

  private void fill(ObjectNode input, Field field, Row row, @Nullable Header header)
      throws InvalidInputException {
    JsonNode value = field.template().fill(row, header != null);
    boolean emptyCell = header != null && value != null && value.asString().isEmpty();
    if (value == null || (emptyCell && !field.template().columns().isEmpty())) {
      if (field.required()) {
        throw row.refusal("has no " + String.join(" or ", field.template().columns()));
      }
      return;
    }
    if (value.isString() && !field.takesText()) {
      boolean semicolons = header != null && header.separator() == ';';
      value = convert(field, value.asString(), row, semicolons);
    }
    if (value != null) {
      input.set(field.name(), value);
    }
  }

  /** Returns the value for a field that takes no text, or null if the text is blank. */
  private @Nullable JsonNode convert(Field field, String text, Row row, boolean semicolons)
      throws InvalidInputException {
    boolean fromCell = field.template().isColumn();
    String plain =
        fromCell && field.takesNumbers()
            ? marks.withPoint(
                text.replace(TYPESET_MINUS, '-'), !field.types().contains("number"), semicolons)
            : text;
    if (plain == null) {
      throw row.refusal(
          "has %s for %s, whose mark may set off decimals or thousands; write it with no thousands mark, or add a fourth decimal"
              .formatted(text, field.name()));
    }
    JsonNode value = schema.convert(field.name(), plain).orElse(null);
    boolean unfit = value != null && value.isString();
    if (field.types().contains("array")
        && (unfit || (fromCell && DecimalMarks.mayBeOneNumber(text, semicolons)))) {
      throw row.refusal(
          "has a value for %s whose items are unclear; write the list as JSON, like [\"a\",\"b\"] or [1,2]"
              .formatted(field.name()));
    }
    if (unfit) {
      throw row.refusal(
          "has a value for %s that is not of the type %s"
              .formatted(field.name(), String.join(" or ", new TreeSet<>(field.types()))));
    }
    return value;
  }
}
