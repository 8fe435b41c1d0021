package dev.sluice.core.pool;

import dev.sluice.core.admission.Gate;
import dev.sluice.core.admission.Holdings;
import dev.sluice.core.config.Secrets;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.host.SharedPool;
import dev.sluice.spi.host.Turn;
import dev.sluice.spi.http.HttpSettings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.pool.PoolStats;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A platform's connections, and all that its requests share.
 *
 * <p>HttpClient's connection manager and message codecs do the HTTP. Its execution chain is not
 * used: that resends, keeps cookies, forwards credentials on redirects, logs headers and shuts the
 * pool down on an {@code Error}. {@link PooledClient} and {@link Exchange} take its place.
 */
public final class HttpPool implements SharedPool, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpPool.class);
  private static final int LONGEST_CLOSE_SECONDS = 1;
  private static final int SWEEPS_PER_LIMIT = 60;
  private static final long SHORTEST_SWEEP_MICROS = 10_000;

  final PoolingHttpClientConnectionManager connections;
  final PoolTimeouts timeouts;
  final Proxies proxies;
  final ServiceDirectory services;
  final String userAgent;
  final LongAdder reclaimed = new LongAdder();

  private final HttpSettings settings;
  private final Secrets secrets;
  private final StalledReads reads;
  private final Gate gate;
  private final Scheduler scheduler;
  private final PooledClient client = new PooledClient(() -> this, null);

  public HttpPool(
      HttpSettings settings,
      PoolTimeouts timeouts,
      Map<String, String> environment,
      Secrets secrets,
      Gate gate,
      Scheduler scheduler) {
    this.settings = settings;
    this.timeouts = timeouts;
    this.secrets = secrets;
    this.gate = gate;
    this.scheduler = scheduler;
    this.proxies = new Proxies(environment, settings.noProxy().orElse(""));
    this.services = new ServiceDirectory(gate);
    this.userAgent = UserAgent.of(settings.contact());
    this.reads = new StalledReads(timeouts.response());
    this.connections = connections(settings.poolSize(), timeouts, reads);
    sweepLater();
  }

  public ServiceDirectory services() {
    return services;
  }

  /** Returns how many responses jobs have left open. */
  public long reclaimedResponses() {
    return reclaimed.sum();
  }

  @Override
  public CloseableHttpClient getClient() {
    return client;
  }

  @Override
  public PoolStats getStats() {
    return connections.getTotalStats();
  }

  @Override
  public HttpSettings getSettings() {
    return settings;
  }

  @Override
  public String withoutSecrets(String text) {
    return secrets.redact(text);
  }

  @Override
  public Turn awaitTurn(String service, HttpUriRequestBase request) throws IOException {
    return new ClientTurn(sender(null), service, request);
  }

  /**
   * Ends idle connections in good order, and resets those in use. TLS ends with a write, which a
   * peer that has stopped reading can block, so this does not wait for it long.
   */
  @Override
  public void close() {
    CountDownLatch closed = new CountDownLatch(1);
    scheduler.execute(
        () -> {
          connections.closeIdle(TimeValue.ZERO_MILLISECONDS);
          connections.close(CloseMode.IMMEDIATE);
          closed.countDown();
        });
    try {
      if (!closed.await(LONGEST_CLOSE_SECONDS, TimeUnit.SECONDS)) {
        LOG.debug("The connections are still closing.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Returns who a request is sent for: this thread's job, else the given one, else no job at all.
   */
  Sender sender(@Nullable Sender boundTo) {
    Sender current = Sender.current();
    if (current != null && current.pool.equals(this)) {
      return current;
    }
    return boundTo != null && !boundTo.hasFinished()
        ? boundTo
        : new Sender(this, new Holdings(gate), null, () -> {});
  }

  private void sweepLater() {
    long limit =
        Math.min(Scheduler.micros(timeouts.closeAfter()), Scheduler.micros(timeouts.response()));
    scheduler.schedule(
        Math.max(SHORTEST_SWEEP_MICROS, limit / SWEEPS_PER_LIMIT),
        () -> {
          sweepLater();
          scheduler.execute(reads::sweep);
          scheduler.execute(() -> connections.closeIdle(TimeValue.of(timeouts.closeAfter())));
        });
  }

  private static PoolingHttpClientConnectionManager connections(
      int size, PoolTimeouts timeouts, StalledReads reads) {
    return PoolingHttpClientConnectionManagerBuilder.create()
        .setMaxConnTotal(size)
        .setMaxConnPerRoute(size)
        .setConnectionFactory(socket -> new PooledConnection(reads))
        // Made for each handshake, so that the trust store is not read until one is needed.
        .setTlsSocketStrategy(
            (socket, host, port, attachment, context) ->
                DefaultClientTlsStrategy.createSystemDefault()
                    .upgrade(socket, host, port, attachment, context))
        .setDefaultConnectionConfig(
            ConnectionConfig.custom()
                .setConnectTimeout(Timeout.of(timeouts.connect()))
                .setValidateAfterInactivity(TimeValue.of(timeouts.checkAfter()))
                .build())
        .build();
  }
}
