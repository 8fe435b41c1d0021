package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Failure;
import dev.sluice.launcher.serve.call.Json;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A JSON-RPC error, with the status that it has where the transport is HTTP. */
final class RpcException extends Exception {
  final int status;

  private final int code;
  private final @Nullable JsonNode data;

  private RpcException(int status, int code, String message, @Nullable JsonNode data) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.data = data;
  }

  static RpcException unreadable(String message) {
    return badRequest(-32700, message, null);
  }

  static RpcException invalidRequest(String message) {
    return badRequest(-32600, message, null);
  }

  static RpcException unknownMethod(boolean modern) {
    int status = modern ? HttpStatus.SC_NOT_FOUND : HttpStatus.SC_OK;
    return new RpcException(status, -32601, "Method not found; Sluice offers tools only.", null);
  }

  static RpcException invalidParams(String message) {
    return new RpcException(HttpStatus.SC_OK, -32602, message, null);
  }

  static RpcException missingMeta(String key) {
    return badRequest(-32602, "The request needs " + key + " in params._meta.", null);
  }

  static RpcException internal(Throwable fault) {
    return new RpcException(HttpStatus.SC_OK, -32603, Failure.of(fault).getMessage(), null);
  }

  static RpcException unknownSession() {
    return new RpcException(
        HttpStatus.SC_NOT_FOUND, -32600, "The session has ended; initialize a new one.", null);
  }

  static RpcException headerMismatch(String header) {
    return badRequest(-32020, "The header " + header + " must repeat what the body says.", null);
  }

  static RpcException missingCapabilities(JsonNode required) {
    return badRequest(
        -32021,
        "The tool needs capabilities that this client has not declared.",
        Json.object().set("requiredCapabilities", required));
  }

  static RpcException unknownRevision(String requested) {
    ObjectNode data = Json.object().put("requested", requested);
    data.putArray("supported").add(Revisions.MODERN);
    return badRequest(-32022, "Unsupported protocol version.", data);
  }

  ObjectNode toJson(@Nullable JsonNode id) {
    ObjectNode message = Messages.envelope().set("id", id);
    ObjectNode error = message.putObject("error").put("code", code).put("message", getMessage());
    if (data != null) {
      error.set("data", data);
    }
    return message;
  }

  private static RpcException badRequest(int code, String message, @Nullable JsonNode data) {
    return new RpcException(HttpStatus.SC_BAD_REQUEST, code, message, data);
  }
}
