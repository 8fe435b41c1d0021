package dev.sluice.launcher.serve.http;

import dev.sluice.launcher.serve.call.Failure;
import dev.sluice.launcher.serve.call.Json;
import dev.sluice.spi.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.impl.io.ChunkedOutputStream;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.BasicHeader;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One request and its one reply, which may be given from any thread. */
public final class Exchange {
  private static final String JSON = "application/json";
  private static final byte[] NO_BODY = {};
  private static final int LARGE_BODY = 64 * 1024;
  private static final Header NO_SNIFFING = new BasicHeader("X-Content-Type-Options", "nosniff");
  private static final Header NO_CACHING = new BasicHeader("Cache-Control", "no-store");

  private final Connection connection;
  private final ClassicHttpRequest request;
  private final boolean knowsChunks;
  private final ClassicHttpResponse response = new BasicClassicHttpResponse(HttpStatus.SC_OK);

  /** Completes with whether the reply was written. */
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  private boolean closing;
  private boolean bodyUnread;
  private volatile @Nullable EventStream events;
  private volatile BooleanSupplier permitted = () -> true;

  Exchange(Connection connection, ClassicHttpRequest request) {
    this.connection = connection;
    this.request = request;
    HttpEntity body = request.getEntity();
    bodyUnread = body != null && body.getContentLength() != 0;
    knowsChunks = !HttpVersion.HTTP_1_0.equals(request.getVersion());
    closing =
        !knowsChunks
            || "close".equalsIgnoreCase(header("Connection"))
            // A proxy in front might disagree about where such a request ends.
            || (body != null && body.isChunked() && request.containsHeader("Content-Length"));
  }

  static Exchange unreadable(Connection connection) {
    return new Exchange(connection, new BasicClassicHttpRequest("GET", "/"));
  }

  public String method() {
    return request.getMethod();
  }

  /** Returns the path as it was sent, without the query. */
  public String path() {
    String target = Objects.requireNonNullElse(request.getPath(), "/");
    int query = target.indexOf('?');
    return query < 0 ? target : target.substring(0, query);
  }

  public @Nullable String header(String name) {
    Header header = request.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** Refuses any other method; {@code HEAD} passes for {@code GET}. */
  public void require(String method) throws Refusal {
    if (!method.equals(isHead() ? "GET" : method())) {
      throw Refusal.wrongMethod(method);
    }
  }

  /** Reads the body. Only the handler's own thread may do so. */
  public byte[] body() throws Refusal, IOException {
    HttpEntity entity = request.getEntity();
    int limit = connection.rules.maxBody();
    if (!bodyUnread) {
      return NO_BODY;
    }
    long declared = entity.getContentLength();
    if (declared <= limit) {
      connection.awaitClient();
      sendContinueIfAsked();
      byte[] body = entity.getContent().readNBytes(declared < 0 ? limit + 1 : (int) declared);
      connection.awaitServer();
      if (body.length <= limit) {
        bodyUnread = false;
        return body;
      }
    }
    throw new Refusal(
        HttpStatus.SC_REQUEST_TOO_LONG,
        ErrorCode.INVALID_INPUT,
        "The request is larger than %s bytes; send less, or raise serve.max-body."
            .formatted(limit));
  }

  /** Adds a header to the reply. */
  public Exchange with(String name, Object value) {
    response.addHeader(name, value);
    return this;
  }

  /** Has an action run if the client leaves before it has its reply. */
  public void onDisconnect(Runnable action) {
    ended.thenAccept(
        written -> {
          if (!written) {
            action.run();
          }
        });
  }

  /** Has an action run when the exchange is over, in whatever way. */
  public void onEnd(Runnable action) {
    ended.thenRun(action);
  }

  public void reply(int status, JsonNode body) {
    reply(status, JSON, Json.write(body));
  }

  public void reply(int status, String contentType, byte[] body) {
    response.addHeader("Content-Type", contentType);
    response.addHeader("Content-Length", body.length);
    send(status, isHead() ? NO_BODY : body);
  }

  /** Replies without a body. */
  public void reply(int status) {
    response.addHeader("Content-Length", 0);
    send(status, NO_BODY);
  }

  /** Replies with a stream of events. This does not block. */
  public EventStream replyWithEvents() {
    EventStream stream = new EventStream(this, connection);
    events = stream;
    return stream;
  }

  InetAddress localAddress() {
    return connection.localAddress();
  }

  /** Has the connection cut as soon as a condition fails while the reply is outstanding. */
  void keepWhile(BooleanSupplier condition) {
    permitted = condition;
  }

  void handleWith(Handler handler) throws IOException {
    try {
      handler.handle(this);
    } catch (Refusal refusal) {
      refuse(refusal);
    } catch (MalformedChunkCodingException | MessageConstraintException e) {
      refuseAndClose(Connection.malformed(e));
    } catch (RuntimeException | Error fault) {
      closing = true;
      reply(HttpStatus.SC_INTERNAL_SERVER_ERROR, Failure.of(fault).toJson());
    }
  }

  void refuseAndClose(Refusal refusal) {
    closing = true;
    refuse(refusal);
  }

  boolean keepsConnection() {
    return !closing && !bodyUnread;
  }

  boolean isOver() {
    return ended.isDone();
  }

  boolean isRevoked() {
    return !isOver() && !permitted.getAsBoolean();
  }

  void keepAlive(long now) {
    EventStream stream = events;
    if (stream != null) {
      stream.keepAlive(now);
    }
  }

  void awaitEnd() {
    ended.join();
  }

  void awaitEnd(Duration patience) {
    ended.copy().completeOnTimeout(false, patience.toNanos(), TimeUnit.NANOSECONDS).join();
  }

  /** Pings the stream of events, and returns whether the reply is one. */
  boolean ping() {
    EventStream stream = events;
    if (stream != null) {
      stream.ping();
    }
    return stream != null;
  }

  void abandon() {
    ended.complete(false);
  }

  /** Sends the head of a reply of unknown length, and returns where its body goes. */
  OutputStream openStream(String contentType) throws IOException {
    response.addHeader("Content-Type", contentType);
    response.addHeader("X-Accel-Buffering", "no");
    if (knowsChunks) {
      response.addHeader("Transfer-Encoding", "chunked");
    }
    write(HttpStatus.SC_OK, NO_BODY);
    int size = Connection.BUFFER_BYTES / 4;
    return knowsChunks
        ? new ChunkedOutputStream(new SessionOutputBufferImpl(size), connection.output(), size)
        : connection.output();
  }

  void finish() throws IOException {
    if (keepsConnection()) {
      connection.awaitClient();
    } else {
      connection.linger();
    }
    ended.complete(true);
  }

  private boolean isHead() {
    return method().equals("HEAD");
  }

  private void refuse(Refusal refusal) {
    refusal.headers.forEach(response::addHeader);
    reply(refusal.status, refusal.toJson());
  }

  private void sendContinueIfAsked() throws IOException {
    if (knowsChunks && "100-continue".equalsIgnoreCase(header("Expect"))) {
      connection.write(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE), NO_BODY);
    }
  }

  /**
   * A large body may wait for a slow reader. It does so on a thread of its own, since the caller's
   * still holds the tree that it was written from, which is many times larger.
   */
  private void send(int status, byte[] body) {
    if (body.length > LARGE_BODY) {
      Thread.startVirtualThread(() -> sendNow(status, body));
    } else {
      sendNow(status, body);
    }
  }

  private void sendNow(int status, byte[] body) {
    try {
      connection.awaitClient();
      write(status, body);
      finish();
    } catch (IOException | OutOfMemoryError unfinished) {
      connection.close();
    }
  }

  private void write(int status, byte[] body) throws IOException {
    response.setCode(status);
    // No cache keeps the reply to a POST, and a POST from a page of another origin is refused.
    if (!method().equals("POST")) {
      response.addHeader(NO_SNIFFING);
      response.addHeader(NO_CACHING);
    }
    if (!keepsConnection()) {
      response.addHeader("Connection", "close");
    }
    connection.write(response, body);
  }
}
