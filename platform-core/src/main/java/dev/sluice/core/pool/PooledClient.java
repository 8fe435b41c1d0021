package dev.sluice.core.pool;

import dev.sluice.core.admission.Pass;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.host.SendException;
import dev.sluice.spi.http.RequestRules;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hc.client5.http.config.Configurable;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.concurrent.CancellableDependency;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;

/**
 * The client that plugins are given. It follows redirects, taking a turn for each hop, and cannot
 * be closed.
 */
final class PooledClient extends CloseableHttpClient {
  private static final int MOST_REDIRECTS = 20;

  /**
   * A server may send a client back to the same URL once, but each further round wastes its
   * allowance.
   */
  private static final int MOST_VISITS = 2;

  private final Supplier<HttpPool> pool;
  private final @Nullable Sender boundTo;

  PooledClient(Supplier<HttpPool> pool, @Nullable Sender boundTo) {
    this.pool = pool;
    this.boundTo = boundTo;
  }

  @Override
  protected CloseableHttpResponse doExecute(
      @Nullable HttpHost target, ClassicHttpRequest request, @Nullable HttpContext given)
      throws IOException {
    if (request.getAuthority() == null && target != null) {
      request.setScheme(target.getSchemeName());
      request.setAuthority(new URIAuthority(target));
    }
    Hop hop = new Hop(request);
    if (!hop.origin().isHttp()) {
      throw new SendException(
          new InvalidInputException(
              "The URL must start with http:// or https:// and a host; change it."));
    }
    HttpClientContext context = HttpClientContext.castOrCreate(given);
    RequestConfig own =
        request instanceof Configurable configurable ? configurable.getConfig() : null;
    RequestScope scope =
        new RequestScope(
            pool.get().sender(boundTo),
            own != null ? own : context.getRequestConfigOrDefault(),
            RequestRules.of(request),
            context,
            request instanceof CancellableDependency cancellable ? cancellable : null);
    return CloseableHttpResponse.adapt(follow(hop, scope));
  }

  @Override
  public void close() {}

  @Override
  public void close(CloseMode mode) {}

  private static ClassicHttpResponse follow(Hop first, RequestScope scope) throws IOException {
    ClientTurn turn = ClientTurn.in(scope.context());
    Sender sender = scope.sender();
    List<String> visited = new ArrayList<>(0);
    Hop hop = first;
    Pass pass = turn == null ? null : turn.pass();
    while (true) {
      Exchange exchange = new Exchange(scope, hop, turn == null ? null : turn.service());
      ClassicHttpResponse response = exchange.send(pass);
      if (turn != null) {
        turn.answeredUnder(exchange.pass());
      }
      Hop next;
      try {
        next = scope.config().isRedirectsEnabled() ? hop.redirectedBy(response) : null;
        if (next == null) {
          return exchange.withBody(response);
        }
        exchange.discard(response);
      } catch (IOException | RuntimeException | Error e) {
        exchange.end(false); // No one has the response yet, so no one else would close it.
        throw e;
      }
      visited.add(hop.url());
      if (visited.size() > Math.min(MOST_REDIRECTS, scope.config().getMaxRedirects())
          || Collections.frequency(visited, next.url()) >= MOST_VISITS) {
        throw new Faults(sender.pool, first).badReply("it redirects in a loop, or too often");
      }
      scope.context().getRedirectLocations().add(URI.create(next.url()));
      hop = next;
      pass = null;
    }
  }
}
