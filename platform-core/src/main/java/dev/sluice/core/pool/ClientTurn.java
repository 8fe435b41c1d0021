package dev.sluice.core.pool;

import dev.sluice.core.admission.Need;
import dev.sluice.core.admission.Pass;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.host.Origin;
import dev.sluice.spi.host.SendException;
import dev.sluice.spi.host.Turn;
import dev.sluice.spi.http.RequestRules;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * A service client's request, from its wait for a turn until its last hook has returned.
 *
 * <p>The turn's permits stay with the job while the request is decorated. A token refresh in that
 * hook therefore uses them, and does not queue behind the request that waits for it.
 */
final class ClientTurn implements Turn {
  private static final String ATTRIBUTE = ClientTurn.class.getName();

  private final Sender sender;
  private final String service;
  private final HttpUriRequestBase request;
  private final Origin origin;
  private final List<Need> needs;
  private @Nullable Pass pass;

  ClientTurn(Sender sender, String service, HttpUriRequestBase request) throws SendException {
    this.sender = sender;
    this.service = service;
    this.request = request;
    this.origin = Origin.of(request);
    this.needs = sender.pool.services.needs(request, origin, service);
    try {
      sender.holdings.awaitTurn(needs, sender.isHolding());
    } catch (LLMReadableCheckedException e) {
      throw new SendException(e);
    }
    sender.hooks.incrementAndGet();
  }

  /** Returns the turn that a request is being sent in, if it is a service client's. */
  static @Nullable ClientTurn in(HttpContext context) {
    return context.getAttribute(ATTRIBUTE) instanceof ClientTurn turn ? turn : null;
  }

  @Override
  public <T> T send(@Nullable CloseableHttpClient through, HttpClientResponseHandler<T> handler)
      throws IOException {
    HttpClientContext context = HttpClientContext.create();
    context.setAttribute(ATTRIBUTE, this);
    sender.hooks.decrementAndGet();
    try {
      Origin decorated = Origin.of(request);
      List<Need> actual =
          decorated.equals(origin)
              ? needs
              : sender.pool.services.needs(request, decorated, service);
      pass = sender.take(actual, sender.isHolding());
      CloseableHttpClient client = through == null ? sender.pool.getClient() : through;
      return client instanceof PooledClient
          ? client.execute(request, context, handler)
          : sendElsewhere(client, context, handler, actual);
    } finally {
      sender.hooks.incrementAndGet();
      if (pass != null) {
        pass.end();
      }
    }
  }

  @Override
  public void throttled(Optional<Duration> retryAfter) {
    pass().throttled(retryAfter);
  }

  @Override
  public void used(Charge actual) {
    pass().used(actual);
  }

  @Override
  public void remaining(String bucket, double units, Duration resetIn) {
    pass().remaining(bucket, units, resetIn);
  }

  @Override
  public void announce(Limit.Rate rate) {
    pass().announce(rate);
  }

  @Override
  public String withoutEchoes(String text) {
    return Echoes.mask(sender.pool.withoutSecrets(text), request);
  }

  @Override
  public void close() {
    sender.hooks.decrementAndGet();
    if (!sender.isJob()) {
      sender.holdings.close();
    }
  }

  String service() {
    return service;
  }

  Pass pass() {
    return Objects.requireNonNull(pass);
  }

  /** Notes the pass of the hop that was answered, which is the one that the hooks speak of. */
  void answeredUnder(Pass answered) {
    pass = answered;
  }

  /** Counts a request whose transport we cannot see as in flight for the whole call. */
  private <T> T sendElsewhere(
      CloseableHttpClient through,
      HttpContext context,
      HttpClientResponseHandler<T> handler,
      List<Need> actual)
      throws IOException {
    if (RequestRules.of(request).publicOnly()) {
      throw new SendException(
          new LLMReadableCheckedException(
              "Only the shared pool can keep a request to public addresses, so nothing was sent; the plugin must not set its own client."));
    }
    request.removeHeaders(RequestRules.HEADER);
    while (!pass().write()) {
      pass().end();
      pass = sender.take(actual, sender.isHolding());
    }
    sender.onWrite.run();
    try {
      return through.execute(
          request,
          context,
          response -> {
            pass().flushed();
            Exchange.report(response, pass());
            return handler.handleResponse(response);
          });
    } catch (IOException e) {
      throw new Faults(sender.pool, new Hop(request)).elsewhere(e);
    }
  }
}
