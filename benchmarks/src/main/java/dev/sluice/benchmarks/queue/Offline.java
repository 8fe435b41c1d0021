package dev.sluice.benchmarks.queue;

import dev.sluice.spi.Charge;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Tool;
import dev.sluice.spi.http.AbstractApiClient;
import java.net.URI;
import java.util.concurrent.CountDownLatch;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.support.ClassicResponseBuilder;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import tools.jackson.databind.JsonNode;

/** A service and its tool, whose one GET is counted like any other but answered in memory. */
final class Offline extends AbstractApiClient implements Tool<Offline.Input, JsonNode> {
  private final String name;
  private final String baseUrl;
  private final CountDownLatch open;

  public record Input(String url) {}

  private Offline(String name, String baseUrl, CountDownLatch open) {
    this.name = name;
    this.baseUrl = baseUrl;
    this.open = open;
    setHttpClient(new Answering());
  }

  static Offline onOneHost(String name) {
    return new Offline(name, url(name), new CountDownLatch(0));
  }

  /** Returns a service whose jobs keep their places until the latch opens. */
  static Offline onAnyHost(String name, CountDownLatch open) {
    return new Offline(name, ANY_HOST, open);
  }

  static String url(String host) {
    return "http://" + host + ".invalid";
  }

  @Override
  protected String getServiceName() {
    return name;
  }

  @Override
  protected String getBaseUrl() {
    return baseUrl;
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public String getDescription() {
    return "Makes one GET.";
  }

  @Override
  public Class<Input> getInputType() {
    return Input.class;
  }

  @Override
  public JobRequirements getRequirements(Input input) {
    return baseUrl.equals(ANY_HOST)
        ? newRequirements(Charge.toHost(URI.create(input.url())))
        : newRequirements();
  }

  @Override
  public JsonNode execute(Input input, JobResources resources) throws Exception {
    JsonNode reply = get(baseUrl.equals(ANY_HOST) ? input.url() : "/");
    open.await();
    return reply;
  }

  private static final class Answering extends CloseableHttpClient {
    @Override
    protected CloseableHttpResponse doExecute(
        HttpHost target, ClassicHttpRequest request, HttpContext context) {
      return CloseableHttpResponse.adapt(
          ClassicResponseBuilder.create(200).setEntity("{}").build());
    }

    @Override
    public void close() {}

    @Override
    public void close(CloseMode mode) {}
  }
}
