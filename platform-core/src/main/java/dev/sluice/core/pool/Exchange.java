package dev.sluice.core.pool;

import dev.sluice.core.admission.Need;
import dev.sluice.core.admission.Pass;
import dev.sluice.spi.host.SendException;
import dev.sluice.spi.http.RetryAfter;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.impl.DefaultClientConnectionReuseStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response on one connection. It owns the pass and the {@link Lease}, and gives
 * both back exactly once: at the end of the body, on any failure, or when any thread aborts it.
 */
final class Exchange {
  private static final RequestContent CONTENT_HEADERS = new RequestContent(true);

  /**
   * A request that has missed its turn this often keeps its connection while it waits for the next.
   * Where connecting always takes longer than a turn lasts, it would otherwise never go.
   */
  private static final int MISSES_BEFORE_HOLDING = 2;

  final Thread thread = Thread.currentThread();

  private final RequestScope scope;
  private final Sender sender;
  private final Hop hop;

  /** The name of the service whose client sends this, if one does. */
  private final @Nullable String from;

  private final Faults faults;
  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable Pass pass;
  private volatile @Nullable Lease lease;
  private volatile boolean aborted;
  private boolean reusable;

  Exchange(RequestScope scope, Hop hop, @Nullable String from) {
    this.scope = scope;
    this.sender = scope.sender();
    this.hop = hop;
    this.from = from;
    this.faults = new Faults(sender.pool, hop);
  }

  /** Tells the limits if a response is a refusal. */
  static void report(HttpResponse response, Pass pass) {
    int status = response.getCode();
    if (status == HttpStatus.SC_TOO_MANY_REQUESTS || status == HttpStatus.SC_SERVICE_UNAVAILABLE) {
      pass.throttled(RetryAfter.of(response.getHeaders()));
    }
  }

  /**
   * Sends the request and reads the head of the response. The caller goes on with {@link #withBody}
   * or {@link #discard}.
   *
   * @param prepaid a pass for this request, if it has one already
   */
  ClassicHttpResponse send(@Nullable Pass prepaid) throws IOException {
    pass = prepaid;
    boolean written = false;
    boolean answered = false;
    try {
      BasicClassicHttpRequest request = withHeaders();
      Lease connection = connectInTurn();
      written = true;
      sender.onWrite.run();
      ClassicHttpResponse response = connection.execute(request, pass()::flushed);
      report(response, pass());
      reusable =
          DefaultClientConnectionReuseStrategy.INSTANCE.keepAlive(
              request, response, scope.context());
      answered = true;
      return response;
    } catch (IOException | HttpException e) {
      if (aborted) {
        throw Faults.cancelled();
      }
      throw written ? faults.awaitingAnswer(e) : faults.connecting(e, proxy());
    } catch (IllegalStateException e) {
      // This is how HttpClient reports an endpoint, or a pool, that was closed under it.
      if (aborted || sender.pool.connections.isClosed()) {
        throw Faults.cancelled();
      }
      throw e;
    } finally {
      if (!answered) {
        end(false);
      }
    }
  }

  /** Returns the response with a body that is decoded and capped, and that ends this exchange. */
  ClassicHttpResponse withBody(ClassicHttpResponse response) throws IOException {
    HttpEntity entity = response.getEntity();
    if (entity == null || entity.getContentLength() == 0) {
      end(true);
      return response;
    }
    long cap = scope.rules().maxBody().orElse(sender.pool.getSettings().maxBody());
    ResponseBody body = new ResponseBody(this, entity, cap);
    if (entity.getContentLength() > cap) {
      throw body.tooLarge();
    }
    boolean decode = scope.config().isContentCompressionEnabled();
    response.setEntity(
        decode ? ContentCodings.decoded(response, body, asksForOwnCodings()) : body.asEntity());
    return response;
  }

  /** Ends the exchange without a reader for its body. */
  void discard(ClassicHttpResponse response) throws IOException {
    HttpEntity entity = response.getEntity();
    if (entity == null) {
      end(true);
    } else {
      new ResponseBody(this, entity, Long.MAX_VALUE).close();
    }
  }

  /** Drops the connection at once, and returns whether the exchange was still open. */
  boolean abort() {
    aborted = true;
    boolean wasOpen = !ended.get();
    end(false);
    return wasOpen;
  }

  /**
   * Gives back the connection, for reuse only if its response was read whole, and then the pass.
   */
  void end(boolean complete) {
    if (ended.compareAndSet(false, true)) {
      sender.closed(this);
    }
    // Both ignore a second end, and may have been taken just after an abort.
    Lease held = lease;
    if (held != null) {
      held.release(complete && reusable);
    }
    Pass taken = pass;
    if (taken != null) {
      taken.end();
    }
  }

  /** Ends the exchange because reading its body failed, and returns what to throw. */
  SendException failed(IOException cause) {
    end(false);
    return aborted ? Faults.cancelled() : faults.readingBody(cause);
  }

  /** Ends the exchange because its body cannot be used, and returns what to throw. */
  SendException refuse(String detail) {
    end(false);
    return faults.badReply(detail);
  }

  Pass pass() {
    return Objects.requireNonNull(pass);
  }

  Lease lease() {
    return Objects.requireNonNull(lease);
  }

  String host() {
    return hop.origin().host();
  }

  /**
   * Waits for a turn, then for a connection, and returns once the request may be written at once.
   */
  private Lease connectInTurn() throws IOException, HttpException {
    boolean holding = sender.isHolding();
    if (pass == null) {
      pass = sender.take(needs(), holding);
    }
    int alreadyOpen = sender.openOnThisThread();
    if (!sender.opened(this)) {
      throw Faults.cancelled();
    }
    if (scope.cancellable() != null) {
      scope.cancellable().setDependency(this::abort);
    }
    Lease connection = connect(alreadyOpen);
    for (int missed = 0; !pass().write(); missed++) {
      if (aborted) {
        throw Faults.cancelled();
      }
      Pass renewed = pass().renew(sender.holdings.options());
      if (renewed != null) {
        pass = renewed;
      } else if (missed < MISSES_BEFORE_HOLDING) {
        // The wait may be a long pause, so it is spent without a connection.
        connection.release(true);
        pass = sender.take(needs(), holding);
        connection = connect(alreadyOpen);
      } else {
        pass = sender.take(needs(), true);
      }
    }
    return connection;
  }

  private Lease connect(int alreadyOpen) throws IOException, HttpException {
    Lease connection = new Lease(scope, hop.origin());
    lease = connection;
    if (aborted) {
      throw Faults.cancelled();
    }
    connection.acquire(alreadyOpen);
    return connection;
  }

  private Proxies.@Nullable Proxy proxy() {
    Lease held = lease;
    return held == null ? null : held.proxy();
  }

  private List<Need> needs() {
    return sender.pool.services.needs(hop.request(), hop.origin(), from);
  }

  private boolean asksForOwnCodings() {
    return hop.request().containsHeader(HttpHeaders.ACCEPT_ENCODING);
  }

  private BasicClassicHttpRequest withHeaders() throws IOException, HttpException {
    BasicClassicHttpRequest request = hop.toWire();
    RequestTargetHost.INSTANCE.process(request, request.getEntity(), scope.context());
    CONTENT_HEADERS.process(request, request.getEntity(), scope.context());
    if (!request.containsHeader(HttpHeaders.USER_AGENT)) {
      request.addHeader(HttpHeaders.USER_AGENT, sender.pool.userAgent);
    }
    if (scope.config().isContentCompressionEnabled() && !asksForOwnCodings()) {
      request.addHeader(ContentCodings.ACCEPTED);
    }
    return request;
  }
}
