package dev.sluice.core.schema;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The JSON values that a Java type stands for. A shape refers to no class of a plugin. */
sealed interface Shape
    permits Shape.Any,
        Shape.Scalar,
        Shape.Choice,
        Shape.ListOf,
        Shape.MapOf,
        Shape.OrNull,
        ObjectShape {
  Shape ANY = new Any();

  /** Returns what would do, to follow "must be". */
  String expected();

  void check(JsonNode value) throws Mismatch;

  /** Returns a new schema for this shape, as a part of the given document. */
  ObjectNode describe(SchemaDocument document);

  static ObjectNode typed(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }

  /** Any JSON, or a type that its own Jackson annotations read and write. */
  record Any() implements Shape {
    @Override
    public String expected() {
      return "a value";
    }

    @Override
    public void check(JsonNode value) {}

    @Override
    public ObjectNode describe(SchemaDocument document) {
      return JsonNodeFactory.instance.objectNode();
    }
  }

  record Scalar(ObjectNode schema, String expected, Predicate<JsonNode> accepts) implements Shape {
    @Override
    public void check(JsonNode value) throws Mismatch {
      if (!accepts.test(value)) {
        throw Mismatch.wrong(this, value);
      }
    }

    @Override
    public ObjectNode describe(SchemaDocument document) {
      return schema.deepCopy();
    }
  }

  record Choice(List<JsonNode> values) implements Shape {
    @Override
    public String expected() {
      return values.stream().map(Object::toString).collect(Collectors.joining(", ", "one of ", ""));
    }

    @Override
    public void check(JsonNode value) throws Mismatch {
      if (!values.contains(value)) {
        throw Mismatch.wrong(this, value);
      }
    }

    @Override
    public ObjectNode describe(SchemaDocument document) {
      ObjectNode schema =
          values.stream().allMatch(JsonNode::isString) ? typed("string") : ANY.describe(document);
      schema.putArray("enum").addAll(values);
      return schema;
    }
  }

  record ListOf(Shape item) implements Shape {
    @Override
    public String expected() {
      return "an array";
    }

    @Override
    public void check(JsonNode value) throws Mismatch {
      if (!value.isArray()) {
        throw Mismatch.wrong(this, value);
      }
      for (int i = 0; i < value.size(); i++) {
        try {
          item.check(value.get(i));
        } catch (Mismatch mismatch) {
          throw mismatch.inItem(i);
        }
      }
    }

    @Override
    public ObjectNode describe(SchemaDocument document) {
      return typed("array").set("items", item.describe(document));
    }
  }

  record MapOf(Shape key, Shape entry) implements Shape {
    MapOf(Shape entry) {
      this(ANY, entry);
    }

    @Override
    public String expected() {
      return "an object";
    }

    @Override
    public void check(JsonNode value) throws Mismatch {
      if (!value.isObject()) {
        throw Mismatch.wrong(this, value);
      }
      for (Map.Entry<String, JsonNode> property : value.properties()) {
        try {
          checkKey(property.getKey());
          entry.check(property.getValue());
        } catch (Mismatch mismatch) {
          throw mismatch.inField(property.getKey());
        }
      }
    }

    @Override
    public ObjectNode describe(SchemaDocument document) {
      ObjectNode schema = typed("object");
      if (!(key instanceof Any)) {
        schema.set("propertyNames", key.describe(document));
      }
      return entry instanceof Any
          ? schema
          : schema.set("additionalProperties", entry.describe(document));
    }

    private void checkKey(String name) throws Mismatch {
      try {
        key.check(StringNode.valueOf(name));
      } catch (Mismatch refused) {
        throw new Mismatch("is unknown; each key must be " + key.expected() + ".");
      }
    }
  }

  record OrNull(Shape present) implements Shape {
    static Shape of(Shape shape) {
      return (shape instanceof OrNull || shape instanceof Any) ? shape : new OrNull(shape);
    }

    @Override
    public String expected() {
      return present.expected();
    }

    @Override
    public void check(JsonNode value) throws Mismatch {
      if (!value.isNull()) {
        present.check(value);
      }
    }

    @Override
    public ObjectNode describe(SchemaDocument document) {
      ObjectNode schema = present.describe(document);
      if (schema.has("type") && !schema.has("enum")) {
        return schema.set("type", schema.arrayNode().add(schema.get("type")).add("null"));
      }
      return schema.objectNode().set("anyOf", schema.arrayNode().add(schema).add(typed("null")));
    }
  }
}
