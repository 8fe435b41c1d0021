package dev.sluice.core.pool;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.HttpMessageParser;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * A connection that says when a request has left, takes a stray byte as a reason to be discarded,
 * and, unlike HttpClient's own, never logs what it carries.
 */
final class PooledConnection extends DefaultBHttpClientConnection
    implements ManagedHttpClientConnection {
  /**
   * Without these bounds a server could fill the heap with one endless header. The stock buffers
   * would take 100 MB for a thousand connections, and large reads and writes bypass them anyway.
   */
  private static final Http1Config BOUNDED_HEAD =
      Http1Config.custom()
          .setMaxLineLength(64 * 1024)
          .setMaxHeaderCount(256)
          .setBufferSize(4096)
          .setChunkSizeHint(4096)
          .build();

  private final Parser parser;
  private final StalledReads.Watch watch;
  private volatile boolean aborted;
  private @Nullable Runnable onFlush;

  PooledConnection(StalledReads reads) {
    this(new Parser(), reads);
  }

  private PooledConnection(Parser parser, StalledReads reads) {
    super(BOUNDED_HEAD, null, null, null, null, null, null, config -> parser);
    this.parser = parser;
    this.watch = reads.watch(() -> close(CloseMode.IMMEDIATE));
  }

  /** Limits each read of the next response: by a timeout of its own, or else by the pool's. */
  void limitReads(@Nullable Timeout own) {
    setSocketTimeout(own == null ? Timeout.DISABLED : own);
    watch.setEnabled(own == null);
  }

  void onNextFlush(Runnable listener) {
    onFlush = listener;
  }

  @Override
  public void flush() throws IOException {
    super.flush();
    Runnable listener = onFlush;
    onFlush = null;
    if (listener != null) {
      listener.run();
    }
  }

  @Override
  public boolean isStale() throws IOException {
    return super.isStale() || parser.hasUnreadBytes();
  }

  @Override
  public boolean isConsistent() {
    return super.isConsistent() && !parser.hasUnreadBytes();
  }

  @Override
  public void bind(Socket socket) throws IOException {
    bind(new WatchedSocket(socket));
  }

  @Override
  public void bind(SSLSocket secure, Socket socket) throws IOException {
    bind(new WatchedSocket(secure, socket));
  }

  /** Refuses a socket after an abort, or connecting would go on with the host's next address. */
  @Override
  protected void bind(SocketHolder socket) throws IOException {
    super.bind(socket);
    watch.start();
    if (aborted) {
      close(CloseMode.IMMEDIATE);
      throw new SocketException("The connection was aborted");
    }
  }

  @Override
  public void close(CloseMode mode) {
    aborted = true;
    watch.stop();
    super.close(mode);
  }

  @Override
  public void close() throws IOException {
    watch.stop();
    super.close();
  }

  @Override
  public @Nullable Socket getSocket() {
    SocketHolder holder = getSocketHolder();
    return holder == null ? null : holder.getSocket();
  }

  @Override
  public void passivate() {}

  @Override
  public void activate() {}

  private final class WatchedSocket extends SocketHolder {
    WatchedSocket(Socket socket) {
      super(socket);
    }

    WatchedSocket(SSLSocket secure, Socket socket) {
      super(secure, socket);
    }

    @Override
    protected InputStream getInputStream(Socket from) throws IOException {
      return watch.over(from.getInputStream());
    }
  }

  /** Only a parser is shown the connection's buffer. */
  private static final class Parser implements HttpMessageParser<ClassicHttpResponse> {
    private final HttpMessageParser<ClassicHttpResponse> standard =
        new DefaultHttpResponseParser(BOUNDED_HEAD);
    private @Nullable SessionInputBuffer buffer;

    @Override
    public @Nullable ClassicHttpResponse parse(SessionInputBuffer from, InputStream socket)
        throws IOException, HttpException {
      buffer = from;
      return standard.parse(from, socket);
    }

    boolean hasUnreadBytes() {
      return buffer != null && buffer.length() > 0;
    }
  }
}
