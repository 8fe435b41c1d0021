package dev.sluice.core.pool;

import dev.sluice.core.admission.Gate;
import dev.sluice.core.pool.Proxies.Proxy;
import dev.sluice.spi.error.BusyException;
import dev.sluice.spi.host.Origin;
import dev.sluice.spi.host.SendException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.io.ConnectionEndpoint;
import org.apache.hc.client5.http.io.LeaseRequest;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolStats;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * One connection to an origin, borrowed from the pool. Any thread may release it, at any stage, and
 * again.
 */
final class Lease {
  private static final HttpRequestExecutor EXECUTOR = new HttpRequestExecutor();
  private static final Timeout HOLDING_WAIT = Timeout.ofMicroseconds(Gate.HOLDING_WAIT_MICROS);

  /** HttpClient's name for an exchange in its debug log. */
  private static final String ID = "sluice";

  private final RequestScope scope;
  private final HttpPool pool;
  private final Origin origin;
  private final @Nullable Proxy proxy;
  private @Nullable LeaseRequest pending;
  private @Nullable ConnectionEndpoint endpoint;
  private boolean released;

  Lease(RequestScope scope, Origin origin) throws SendException {
    this.scope = scope;
    this.pool = scope.sender().pool;
    this.origin = origin;
    this.proxy = pool.proxies.forOrigin(origin);
  }

  /**
   * Waits for a free connection and opens it if need be.
   *
   * @param alreadyOpen the responses that this thread has open, which no one else can close
   */
  void acquire(int alreadyOpen) throws IOException, HttpException {
    if (alreadyOpen >= pool.getSettings().poolSize()) {
      throw exhausted(
          "This job has a response open on every connection; close one before the next request");
    }
    ConnectionEndpoint leased = await(alreadyOpen > 0);
    if (scope.rules().publicOnly() && (proxy != null || !leased.isConnected())) {
      PublicAddresses.require(scope.rules(), origin, InetAddress.getAllByName(origin.host()));
    }
    if (!leased.isConnected()) {
      pool.connections.connect(leased, null, scope.context());
      if (proxy != null && origin.isSecure()) {
        tunnel(leased, proxy);
      }
    }
  }

  ClassicHttpResponse execute(BasicClassicHttpRequest request, Runnable onFlush)
      throws IOException, HttpException {
    if (proxy != null && !origin.isSecure()) {
      request.setAbsoluteRequestUri(true);
      proxy.authorize(request);
    }
    return execute(request, scope.config().getResponseTimeout(), onFlush);
  }

  /** Returns the proxy that the connection goes to, if it does. */
  @Nullable Proxy proxy() {
    return proxy;
  }

  /** Limits each further read. */
  void setReadTimeout(Timeout timeout) throws IOException {
    endpoint().setSocketTimeout(timeout);
  }

  void release(boolean reusable) {
    ConnectionEndpoint leased;
    LeaseRequest waiting;
    synchronized (this) {
      released = true;
      leased = endpoint;
      waiting = pending;
      endpoint = null;
      pending = null;
    }
    if (waiting != null) {
      waiting.cancel();
    }
    if (leased != null) {
      if (!reusable) {
        leased.close(CloseMode.IMMEDIATE);
      }
      pool.connections.release(leased, null, TimeValue.NEG_ONE_MILLISECOND);
    }
  }

  private ClassicHttpResponse execute(
      ClassicHttpRequest request, @Nullable Timeout timeout, Runnable onFlush)
      throws IOException, HttpException {
    return endpoint()
        .execute(
            ID,
            request,
            (sent, connection, context) -> {
              if (scope.rules().publicOnly() && proxy == null) {
                if (!(connection.getRemoteAddress() instanceof InetSocketAddress peer)) {
                  throw Faults.cancelled();
                }
                PublicAddresses.require(scope.rules(), origin, peer.getAddress());
              }
              PooledConnection pooled = (PooledConnection) connection;
              pooled.limitReads(timeout);
              pooled.onNextFlush(onFlush);
              return EXECUTOR.execute(sent, connection, context);
            },
            scope.context());
  }

  private ConnectionEndpoint await(boolean holding) throws IOException {
    Timeout wait = holding ? HOLDING_WAIT : longestWait();
    LeaseRequest request = pool.connections.lease(ID, route(), wait, null);
    hold(request, null);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          hold(null, request.get(wait));
          return endpoint();
        } catch (InterruptedException e) {
          // The connection may have been granted just now, and then must be taken to be given back.
          interrupted = true;
          request.cancel();
        }
      }
    } catch (CancellationException e) {
      throw Faults.cancelled();
    } catch (TimeoutException | ExecutionException e) {
      throw exhausted(
          "No connection came free in %s s%s"
              .formatted(
                  wait.toSeconds(),
                  holding ? ", the longest that a job may wait with a response open" : ""));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A request that chose no wait still has one, HttpClient's default, which is not ours. */
  private Timeout longestWait() {
    Timeout own = scope.config().getConnectionRequestTimeout();
    return own == null || own.equals(RequestConfig.DEFAULT.getConnectionRequestTimeout())
        ? Timeout.of(pool.timeouts.lease())
        : own;
  }

  private HttpRoute route() {
    return proxy == null
        ? new HttpRoute(origin.toHttpHost(), null, origin.isSecure())
        : new HttpRoute(origin.toHttpHost(), null, proxy.host(), origin.isSecure());
  }

  /** Notes what {@link #release} must give back, and does so if that has been called already. */
  private void hold(@Nullable LeaseRequest request, @Nullable ConnectionEndpoint leased) {
    boolean late;
    synchronized (this) {
      pending = request;
      endpoint = leased;
      late = released;
    }
    if (late) {
      release(false);
    }
  }

  private synchronized ConnectionEndpoint endpoint() throws SendException {
    if (endpoint == null) {
      throw Faults.cancelled();
    }
    return endpoint;
  }

  private void tunnel(ConnectionEndpoint leased, Proxy through) throws IOException, HttpException {
    HttpHost target = new HttpHost(origin.host(), origin.port());
    ClassicHttpRequest connect =
        new BasicClassicHttpRequest("CONNECT", target, target.toHostString());
    connect.addHeader(HttpHeaders.HOST, target.toHostString());
    connect.addHeader(HttpHeaders.USER_AGENT, pool.userAgent);
    through.authorize(connect);
    int status = execute(connect, Timeout.of(pool.timeouts.connect()), () -> {}).getCode();
    if (status != HttpStatus.SC_OK) {
      throw new Faults.TunnelRefusedException(status);
    }
    pool.connections.upgrade(leased, scope.context());
  }

  private SendException exhausted(String what) {
    PoolStats stats = pool.getStats();
    String message =
        "%s (%s of %s connections leased, %s requests waiting); retry, or raise http.pool-size."
            .formatted(what, stats.getLeased(), stats.getMax(), stats.getPending());
    return new SendException(new BusyException(message, null, Duration.ofSeconds(1)));
  }
}
