package dev.sluice.launcher.serve.http;

import dev.sluice.spi.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.RequestHeaderFieldsTooLargeException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseWriter;
import org.apache.hc.core5.http.impl.io.SessionOutputBufferImpl;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One client's socket.
 *
 * <p>Its thread only reads. Having handed a request on, it goes straight back to the socket, and so
 * learns at once when the client leaves. The reply is written by whichever thread has the answer.
 * The next request is taken up only when that is done, so replies keep their order.
 */
final class Connection {
  /** Small, as thousands of connections may be open. */
  static final int BUFFER_BYTES = 2048;

  private static final int USUAL_HEAD_BYTES = 256;

  /** Up to this size, copying a body behind its head costs less than a second write. */
  private static final int LARGEST_JOINED_BODY = 64 * 1024;

  private static final int LONGEST_LINE = 8192;
  private static final int MOST_HEADERS = 100;
  private static final long NEVER = Long.MAX_VALUE;
  private static final Duration LINGER = Duration.ofSeconds(2);
  private static final Duration FIRST_PROBE = Duration.ofMillis(1);
  private static final Http1Config CONFIG =
      Http1Config.custom()
          .setBufferSize(BUFFER_BYTES)
          .setMaxLineLength(LONGEST_LINE)
          .setMaxHeaderCount(MOST_HEADERS)
          .build();

  final ConnectionRules rules;
  private final ReplyOpening opening = new ReplyOpening();
  private final DefaultHttpResponseWriter heads = new DefaultHttpResponseWriter(opening);
  private final DefaultBHttpServerConnection http =
      new DefaultBHttpServerConnection("http", CONFIG);
  private final Socket tcp;
  private final Consumer<Connection> onClose;
  private Socket socket;
  private volatile long deadline = NEVER;
  private volatile @Nullable Exchange current;

  Connection(Socket tcp, ConnectionRules rules, Consumer<Connection> onClose) {
    this.tcp = tcp;
    this.socket = tcp;
    this.rules = rules;
    this.onClose = onClose;
  }

  void serve(Handler handler) {
    run(handler, rules.idleTimeout());
  }

  void refuse(Refusal refusal) {
    run(exchange -> exchange.refuseAndClose(refusal), LINGER);
  }

  InetAddress localAddress() {
    return tcp.getLocalAddress();
  }

  OutputStream output() throws IOException {
    return socket.getOutputStream();
  }

  /** Sends a head and its body, which take one write unless the body is large. */
  void write(ClassicHttpResponse head, byte[] body) throws IOException {
    int joined = body.length <= LARGEST_JOINED_BODY ? body.length : 0;
    SessionOutputBufferImpl buffer = new SessionOutputBufferImpl(USUAL_HEAD_BYTES + joined);
    OutputStream out = output();
    try {
      heads.write(head, buffer, out);
    } catch (HttpException e) {
      throw new IOException(e);
    }
    buffer.write(body, out);
    buffer.flush(out);
  }

  /** Starts the time in which the client must do its part. */
  void awaitClient() {
    allow(rules.idleTimeout());
  }

  /** Stops that time, as the next step is the server's. */
  void awaitServer() {
    deadline = NEVER;
  }

  /** Ends the output but goes on reading: closing over unread input would destroy the reply. */
  void linger() throws IOException {
    allow(LINGER);
    socket.shutdownOutput();
  }

  boolean isAnswering() {
    Exchange exchange = current;
    return exchange != null && !exchange.isOver();
  }

  /** Closes a connection whose time is up or whose token is revoked, and keeps a stream alive. */
  void check(long now) {
    long due = deadline;
    Exchange exchange = current;
    if ((due != NEVER && now - due > 0) || (exchange != null && exchange.isRevoked())) {
      Thread.startVirtualThread(this::close); // Closing cancels calls, which may take a while.
    } else if (exchange != null) {
      exchange.keepAlive(now);
    }
  }

  void close() {
    Closer.closeQuietly(tcp);
    onClose.accept(this);
    Exchange exchange = current;
    if (exchange != null) {
      exchange.abandon();
    }
  }

  private void run(Handler handler, Duration firstRequest) {
    try {
      allow(firstRequest);
      open();
      boolean more = true;
      while (more) {
        more = take(handler);
      }
      discardInput();
      awaitReplyOrDeparture();
    } catch (IOException clientLeft) {
      LoggerFactory.getLogger(Connection.class).debug("A connection broke.", clientLeft);
    } finally {
      close();
    }
  }

  /** Reads until the client closes. The JDK's {@code transferTo} would hold 16 KiB meanwhile. */
  private void discardInput() throws IOException {
    byte[] ignored = new byte[BUFFER_BYTES / 4];
    int read = 0;
    while (read >= 0) {
      read = socket.getInputStream().read(ignored);
    }
  }

  /**
   * The input ends in the same way whether the client has left or has only closed its sending half.
   * Writing tells them apart, since a write fails a round trip after one that found nobody.
   */
  private void awaitReplyOrDeparture() throws IOException {
    Exchange exchange = current;
    if (exchange == null) {
      return;
    }
    Duration pause = FIRST_PROBE;
    for (int i = 0; i < ReplyOpening.TEXT.length() && !exchange.isOver(); i++) {
      if (!exchange.ping()) {
        opening.sendAhead(output());
      }
      exchange.awaitEnd(pause);
      pause = pause.multipliedBy(3);
    }
    exchange.awaitEnd();
  }

  private void open() throws IOException {
    tcp.setTcpNoDelay(true);
    tcp.setKeepAlive(true);
    SSLSocketFactory tls = rules.tls();
    if (tls != null) {
      socket = tls.createSocket(tcp, null, true);
    }
    http.bind(socket);
  }

  /** Hands on the next request, and returns whether another may follow. */
  private boolean take(Handler handler) throws IOException {
    ClassicHttpRequest request;
    try {
      request = http.receiveRequestHeader();
      if (request == null) {
        return false;
      }
      http.receiveRequestEntity(request);
    } catch (HttpException | MessageConstraintException | IllegalArgumentException e) {
      begin(Exchange.unreadable(this)).refuseAndClose(malformed(e));
      return false;
    }
    Exchange exchange = begin(new Exchange(this, request));
    exchange.handleWith(handler);
    return exchange.keepsConnection();
  }

  private Exchange begin(Exchange next) {
    Exchange previous = current;
    if (previous != null) {
      previous.awaitEnd();
    }
    awaitServer();
    opening.reset();
    current = next;
    return next;
  }

  private void allow(Duration time) {
    deadline = System.nanoTime() + time.toNanos();
  }

  static Refusal malformed(Exception cause) {
    return cause instanceof RequestHeaderFieldsTooLargeException
            || cause instanceof MessageConstraintException
        ? new Refusal(
            HttpStatus.SC_REQUEST_HEADER_FIELDS_TOO_LARGE,
            ErrorCode.INVALID_INPUT,
            "The request has more than %s headers, or a line of over %s bytes; send less."
                .formatted(MOST_HEADERS, LONGEST_LINE))
        : new Refusal(
            HttpStatus.SC_BAD_REQUEST, ErrorCode.INVALID_INPUT, "The request is not HTTP/1.1.");
  }
}
