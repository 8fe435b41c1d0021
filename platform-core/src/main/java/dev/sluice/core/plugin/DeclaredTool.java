package dev.sluice.core.plugin;

import dev.sluice.spi.Tool;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a tool says of itself, asked once so that listing it runs no plugin code. */
record DeclaredTool(
    Tool<Object, @Nullable Object> tool,
    String name,
    String description,
    Class<?> inputType,
    boolean readOnly,
    boolean idempotent,
    @Nullable JsonNode inputSchema,
    @Nullable JsonNode outputSchema) {
  @SuppressWarnings("unchecked") // It is only ever given input that was bound to its own type.
  static DeclaredTool of(Tool<?, ?> tool) {
    String name = tool.getName();
    if (!Names.isValid(name)) {
      throw new PluginFailure(
          "Its tool name \"%s\" is invalid; use 1 to 128 letters, digits, underscores, dots and hyphens."
              .formatted(name));
    }
    Class<?> inputType = tool.getInputType();
    if (inputType == null) {
      throw new PluginFailure(
          "Its tool " + name + " has no input type; return a record's class, even an empty one.");
    }
    return new DeclaredTool(
        (Tool<Object, @Nullable Object>) tool,
        name,
        Objects.requireNonNullElse(tool.getDescription(), ""),
        inputType,
        tool.isReadOnly(),
        tool.isIdempotent(),
        objectSchema(name, tool.getInputSchema()),
        objectSchema(name, tool.getOutputSchema()));
  }

  private static @Nullable JsonNode objectSchema(String tool, @Nullable JsonNode schema) {
    if (schema != null && !schema.path("type").asString("").equals("object")) {
      throw new PluginFailure(
          "A schema of its tool " + tool + " describes no object; give it \"type\": \"object\".");
    }
    return schema == null ? null : schema.deepCopy();
  }
}
