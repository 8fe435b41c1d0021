package dev.sluice.launcher.serve.mcp;

import java.io.IOException;
import java.io.OutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.POJONode;

/**
 * JSON that is already UTF-8, as a part of a message that will be written as UTF-8. A result stands
 * twice in its reply, and would otherwise be decoded once and encoded twice more.
 */
final class Written extends JacksonSerializable.Base {
  private final byte[] utf8;
  private final boolean quoted;

  private Written(byte[] utf8, boolean quoted) {
    this.utf8 = utf8;
    this.quoted = quoted;
  }

  static JsonNode asText(byte[] utf8) {
    return new POJONode(new Written(utf8, true));
  }

  static JsonNode asIs(byte[] utf8) {
    return new POJONode(new Written(utf8, false));
  }

  @Override
  public void serialize(JsonGenerator json, SerializationContext context) {
    if (quoted) {
      json.writeUTF8String(utf8, 0, utf8.length);
      return;
    }
    // A generator takes a raw value only as characters. An empty one has it write the separator and
    // count a value, and the bytes then go straight to its stream.
    json.writeRawValue("");
    json.flush();
    try {
      ((OutputStream) json.streamWriteOutputTarget()).write(utf8);
    } catch (IOException e) {
      throw JacksonIOException.construct(e);
    }
  }

  @Override
  public void serializeWithType(
      JsonGenerator json, SerializationContext context, TypeSerializer type) {
    serialize(json, context);
  }
}
