package dev.sluice.launcher.serve.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.launcher.serve.call.Rounds;
import dev.sluice.spi.error.ErrorCode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.io.Closer;

/**
 * Accepts connections and gives each a virtual thread. One more thread keeps every connection's
 * deadline, which spares each read a timer and cannot be put off by a trickle of bytes.
 */
public final class Listener implements AutoCloseable {
  private static final int BACKLOG = 8192;
  private static final long SWEEP_NANOS = MILLISECONDS.toNanos(250);
  private static final long PAUSE_NANOS = MILLISECONDS.toNanos(20);
  private static final Duration LAST_REPLIES = Duration.ofSeconds(2);

  /** How many connections beyond the limit are told so; any more are just closed. */
  private static final int SPARE = 256;

  private final ServerSocket socket;
  private final ConnectionRules rules;
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  private Listener(ServerSocket socket, ConnectionRules rules) {
    this.socket = socket;
    this.rules = rules;
  }

  public static Listener bind(InetSocketAddress address, ConnectionRules rules) throws IOException {
    return new Listener(new ServerSocket(address.getPort(), BACKLOG, address.getAddress()), rules);
  }

  public int port() {
    return socket.getLocalPort();
  }

  public void start(Handler handler) {
    Rounds.repeatUntil(socket::isClosed, "sluice-accept", () -> accept(handler));
    Rounds.repeatUntil(() -> closed, "sluice-deadlines", this::sweep);
  }

  /** Takes no more connections; the open ones go on. */
  public void stopAccepting() {
    Closer.closeQuietly(socket);
  }

  /** Gives replies that are on their way a moment, and then closes every connection. */
  @Override
  public void close() {
    stopAccepting();
    long end = System.nanoTime() + LAST_REPLIES.toNanos();
    while (connections.stream().anyMatch(Connection::isAnswering) && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    closed = true;
    connections.forEach(Connection::close);
  }

  private void accept(Handler handler) {
    try {
      admit(socket.accept(), handler);
    } catch (IOException closedOrOutOfFiles) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private void admit(Socket client, Handler handler) throws IOException {
    int beyond = connections.size() - rules.maxConnections();
    if (beyond >= SPARE) {
      client.close();
      return;
    }
    Connection connection = new Connection(client, rules, connections::remove);
    connections.add(connection);
    Thread.startVirtualThread(
        beyond < 0 ? () -> connection.serve(handler) : () -> connection.refuse(full()));
  }

  private Refusal full() {
    return new Refusal(
        HttpStatus.SC_SERVICE_UNAVAILABLE,
        ErrorCode.BUSY,
        "%s connections are open; retry in 1 s, or raise serve.max-connections."
            .formatted(rules.maxConnections()),
        new BasicHeader("Retry-After", 1));
  }

  private void sweep() {
    LockSupport.parkNanos(SWEEP_NANOS);
    long now = System.nanoTime();
    connections.forEach(connection -> connection.check(now));
  }
}
