package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Caller;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.launcher.serve.http.EventStream;
import dev.sluice.launcher.serve.http.Exchange;
import dev.sluice.launcher.serve.http.Refusal;
import dev.sluice.spi.error.InvalidInputException;
import java.io.IOException;
import org.apache.hc.core5.http.HttpStatus;
import tools.jackson.databind.JsonNode;

/**
 * Streamable HTTP. A legacy client is given a session, so that it can cancel and hear of changes;
 * one that does without is served all the same.
 */
public final class HttpTransport {
  private static final String SESSION = "Mcp-Session-Id";

  private final McpServer server;
  private final HttpSessions sessions = new HttpSessions();

  public HttpTransport(McpServer server) {
    this.server = server;
  }

  public void handle(Exchange exchange, Caller caller) throws Refusal, IOException {
    String session = exchange.header(SESSION);
    try {
      if (exchange.method().equals("POST")) {
        post(exchange, caller, Json.read(exchange.body()));
      } else if (session != null && exchange.method().equals("GET")) {
        listen(exchange, sessions.find(session, caller));
      } else if (session != null && exchange.method().equals("DELETE")) {
        sessions.end(sessions.find(session, caller));
        exchange.reply(HttpStatus.SC_OK);
      } else {
        throw Refusal.wrongMethod("POST");
      }
    } catch (InvalidInputException e) {
      new HttpChannel(exchange, true).fail(null, RpcException.unreadable(e.getMessage()));
    } catch (RpcException e) {
      new HttpChannel(exchange, true).fail(null, e);
    }
  }

  private void post(Exchange exchange, Caller caller, JsonNode message) throws RpcException {
    Channel channel = new HttpChannel(exchange, Messages.wantsReply(message));
    String sessionId = exchange.header(SESSION);
    JsonNode id = Messages.idOf(message);
    boolean legacy = !Messages.isModern(message, channel.revision());
    HttpSessions.Entry entry;
    if (legacy && id != null && Messages.isHandshake(message)) {
      Request request = new Request(id, Messages.INITIALIZE, message.path("params"), false);
      entry = sessions.open(caller, request.clientName());
      exchange.with(SESSION, entry.id);
    } else if (legacy && sessionId != null) {
      entry = sessions.find(sessionId, caller);
    } else {
      server.receive(message, caller, new Session(), channel);
      return;
    }
    server.receive(message, caller.calling(entry.name), entry.session, channel);
  }

  private void listen(Exchange exchange, HttpSessions.Entry entry) {
    EventStream stream = exchange.replyWithEvents();
    Runnable unsubscribe = server.subscriptions.add(stream::offer, stream::end);
    entry.listen(stream);
    exchange.onEnd(
        () -> {
          unsubscribe.run();
          entry.stoppedListening(stream);
        });
    stream.ping();
  }
}
