package dev.sluice.launcher.serve.mcp;

import dev.sluice.launcher.serve.call.Caller;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.launcher.serve.call.Outbox;
import dev.sluice.spi.error.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One client at the other end of two pipes, with a message on each line. */
public final class StdioTransport {
  private static final Caller CLIENT = Caller.LOCAL.calling("stdio");
  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);

  private final McpServer server;
  private final Session session = new Session();
  private final CompletableFuture<Boolean> clientLeft = new CompletableFuture<>();
  private final Outbox outbox;
  private final Channel channel = new Pipe();
  private boolean subscribed;

  private StdioTransport(McpServer server, OutputStream out) {
    this.server = server;
    this.outbox = Outbox.ofLines(out, () -> clientLeft.complete(true));
  }

  public static StdioTransport start(McpServer server, InputStream in, OutputStream out) {
    StdioTransport transport = new StdioTransport(server, out);
    Thread.ofPlatform().name("sluice-stdin").daemon().start(() -> transport.read(in));
    return transport;
  }

  /** Completes at the end of the input, or when the output breaks. */
  public CompletableFuture<?> clientLeft() {
    return clientLeft;
  }

  /** Waits until every request so far has been answered, or the time is up. */
  public void awaitAnswers(Duration patience) {
    session
        .answered()
        .thenApply(all -> true)
        .completeOnTimeout(false, patience.toNanos(), TimeUnit.NANOSECONDS)
        .join();
  }

  /** Gives replies that are on their way a moment to be written. */
  public void flush() {
    awaitAnswers(LAST_REPLIES);
    outbox.awaitEmpty(LAST_REPLIES);
  }

  private void read(InputStream in) {
    try {
      Lines lines = new Lines(in);
      while (lines.next()) {
        byte[] line = lines.take(server::awaitMaxBody);
        if (!lines.isAtEnd()) {
          refuse(new SequenceInputStream(new ByteArrayInputStream(line), lines), tooLarge());
        } else if (!isBlank(line)) {
          take(line);
        }
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(StdioTransport.class).warn("Stdin broke: {}", e.getMessage());
    } finally {
      clientLeft.complete(true);
    }
  }

  private void take(byte[] line) {
    try {
      JsonNode message = Json.read(line);
      server.receive(message, CLIENT, session, channel);
      if (!subscribed && Messages.isHandshake(message)) {
        subscribed = true;
        server.subscriptions.add(channel::inform, () -> {});
      }
    } catch (InvalidInputException e) {
      refuse(new ByteArrayInputStream(line), RpcException.unreadable(e.getMessage()));
    }
  }

  /** On stdio only the id tells a client which request was refused; without it, that one hangs. */
  private void refuse(InputStream line, RpcException error) {
    channel.fail(Json.skim(line, "id"), error);
  }

  private static RpcException tooLarge() {
    return RpcException.invalidRequest(
        "The message is too large; send less, or raise serve.max-body.");
  }

  private static boolean isBlank(byte[] line) {
    for (byte each : line) {
      if (!Character.isWhitespace(each)) {
        return false;
      }
    }
    return true;
  }

  private final class Pipe implements Channel {
    @Override
    public void inform(JsonNode notification) {
      outbox.offer(Json.write(notification));
    }

    @Override
    public void reply(int status, JsonNode message) {
      outbox.post(Json.writeLine(message));
    }

    @Override
    public void drop() {}
  }
}
