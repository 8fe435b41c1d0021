package dev.sluice.launcher.serve.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.launcher.serve.call.Json;
import dev.sluice.launcher.serve.call.Outbox;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A reply of server-sent events. None of its methods blocks. */
public final class EventStream {
  /** Proxies and clients give up on a stream that stays silent. */
  private static final long SILENCE_NANOS = Duration.ofSeconds(15).toNanos();

  private static final byte[] DATA = "event: message\ndata: ".getBytes(US_ASCII);
  private static final byte[] COMMENT = ":".getBytes(US_ASCII);
  private static final byte[] BLANK_LINE = "\n\n".getBytes(US_ASCII);
  private static final byte[] END = {};

  private final Exchange exchange;
  private final Connection connection;
  private final Outbox outbox = new Outbox(this::write, Thread::startVirtualThread);
  private volatile long lastWrite = System.nanoTime();
  private @Nullable OutputStream out;

  EventStream(Exchange exchange, Connection connection) {
    this.exchange = exchange;
    this.connection = connection;
  }

  /** Shows the client that the stream is open. */
  public void ping() {
    outbox.offer(COMMENT);
  }

  /** Sends an event, unless the client is far behind. */
  public void offer(JsonNode event) {
    outbox.offer(Json.write(event));
  }

  /** Sends an event that must arrive, and ends the stream. */
  public void end(JsonNode last) {
    outbox.post(Json.writeLine(last));
    end();
  }

  public void end() {
    outbox.post(END);
  }

  void keepAlive(long now) {
    if (now - lastWrite > SILENCE_NANOS) {
      lastWrite = now;
      ping();
    }
  }

  @SuppressWarnings("ReferenceEquality") // END and COMMENT are markers.
  private boolean write(List<byte[]> events) {
    try {
      connection.awaitClient();
      OutputStream body = out == null ? exchange.openStream("text/event-stream") : out;
      out = body;
      for (byte[] event : events) {
        if (event == END) {
          finish(body);
          return false;
        }
        if (event != COMMENT) {
          body.write(DATA);
        }
        body.write(event);
        body.write(BLANK_LINE);
      }
      body.flush();
      connection.awaitServer();
      lastWrite = System.nanoTime();
      return true;
    } catch (IOException clientLeft) {
      connection.close();
      return false;
    }
  }

  private void finish(OutputStream body) throws IOException {
    if (body instanceof ChunkedOutputStream) {
      body.close();
    }
    exchange.finish();
  }
}
