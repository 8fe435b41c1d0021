package dev.sluice.plugin.commons;

import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.NotFoundException;
import dev.sluice.spi.error.RateLimitedException;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.HttpReply;
import dev.sluice.spi.http.RetryAfter;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Wikimedia's Action API, under its rules for anonymous robots. */
final class WikiClient extends AbstractApiClient {
  static final String SERVICE = "commons";
  static final String API = "/w/api.php";

  private static final String QUERY =
      "?action=query&format=json&formatversion=2&maxlag=5&generator=images&prop=imageinfo"
          + "&iiprop="
          + encode("url|extmetadata")
          + "&iiextmetadatafilter="
          + encode("Artist|Attribution|LicenseShortName|LicenseUrl");
  private static final Duration SLOW_REPLY = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final String apiUrl;
  private final int width;

  WikiClient(URI wiki, int width) {
    this.apiUrl = wiki.toString().replaceFirst("(" + Pattern.quote(API) + ")?/*$", API);
    this.width = width;
  }

  static Limit[] limits() {
    return new Limit[] {
      Limit.concurrency(1),
      Limit.rate(4, Duration.ofSeconds(1)),
      Limit.rate(200, Duration.ofMinutes(1))
    };
  }

  Listing pictureOf(LocalDate date) throws LLMReadableCheckedException {
    Lookup request =
        new Lookup(apiUrl + QUERY + "&iiurlwidth=" + width + "&titles=Template:Potd/" + date);
    JsonNode reply =
        send(
            request,
            API,
            (head, body, quota) -> {
              // Said while the one slot is still held, so that no waiting request slips through.
              if (request.elapsed().compareTo(SLOW_REPLY) > 0) {
                quota.remaining(Charge.MAIN_BUCKET, 0, PAUSE);
              }
              return withoutError(head, body.readAllBytes());
            });
    for (JsonNode page : reply.at("/query/pages")) {
      if (page.path("imageinfo").has(0)) {
        return Listing.of(page);
      }
    }
    throw new NotFoundException(
        "Commons has no picture of the day for %s; try another date, from November 2004 on."
            .formatted(date));
  }

  @Override
  protected String getServiceName() {
    return SERVICE;
  }

  /** The whole path, so that pictures from the same host are not counted as calls of the API. */
  @Override
  protected String getBaseUrl() {
    return apiUrl;
  }

  @Override
  protected void decorateRequest(HttpUriRequestBase request) {
    if (request instanceof Lookup lookup) {
      lookup.sentAt = System.nanoTime();
    }
  }

  /** The API reports its errors with status 200. */
  private JsonNode withoutError(HttpReply head, byte[] body) throws LLMReadableCheckedException {
    JsonNode reply = parse(body);
    if (!reply.has("error")) {
      return reply;
    }
    String code = reply.at("/error/code").asString("");
    if (code.equals("maxlag") || code.equals("ratelimited")) {
      throw new RateLimitedException(SERVICE, API, RetryAfter.of(head.headers()).orElse(PAUSE));
    }
    throw new ExternalServiceException(SERVICE, API, "it reported the error %.60s".formatted(code));
  }

  private static JsonNode parse(byte[] body) throws ExternalServiceException {
    try {
      if (JsonMapper.shared().readTree(body) instanceof ObjectNode reply) {
        return reply;
      }
    } catch (JacksonException e) {
      // Not passed on as the cause, because it quotes the reply.
    }
    throw new ExternalServiceException(SERVICE, API, "its reply is not the JSON that was expected");
  }

  /** A request that knows when its turn came, so that the wait is not taken for a slow reply. */
  private static final class Lookup extends HttpGet {
    private long sentAt;

    Lookup(String url) {
      super(url);
    }

    Duration elapsed() {
      return Duration.ofNanos(System.nanoTime() - sentAt);
    }
  }
}
