package dev.sluice.plugin.geocoder;

import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.NotFoundException;
import dev.sluice.spi.error.RateLimitedException;
import dev.sluice.spi.http.AbstractApiClient;
import dev.sluice.spi.http.Query;
import dev.sluice.spi.http.RetryAfter;
import java.net.URI;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A client for a Nominatim server. Other plugins get it with {@code
 * getClient(GeocoderClient.class)}, and share its limits.
 */
public final class GeocoderClient extends AbstractApiClient {
  /** The name to declare in a job's requirements. */
  public static final String SERVICE = "geocoder";

  private static final String SEARCH = "/search";
  private static final String REVERSE = "/reverse";
  private static final String NOTHING_THERE = "Unable to geocode";

  private final String baseUrl;

  GeocoderClient(URI server) {
    // Limits are counted by origin, so every spelling of the public server has to become one.
    baseUrl = PublicServer.isAt(server) ? PublicServer.URL : server.toString();
  }

  /**
   * Returns the best match for an address or a place's name.
   *
   * @throws NotFoundException if nothing matches
   */
  public Place search(String address) throws LLMReadableCheckedException {
    JsonNode matches = get(SEARCH + asJson().with("limit", 1).with("q", address));
    if (!matches.isArray()) {
      throw new ExternalServiceException(SERVICE, SEARCH, "its reply is not a list of places");
    }
    if (matches.isEmpty()) {
      throw new NotFoundException(
          "No place matches that address; check its spelling, or try fewer parts of it.");
    }
    return place(SEARCH, matches.path(0));
  }

  /**
   * Returns the address nearest to a point.
   *
   * @throws NotFoundException if there is none, as on the open sea
   */
  public Place reverse(double latitude, double longitude) throws LLMReadableCheckedException {
    JsonNode match = get(REVERSE + asJson().with("lat", latitude).with("lon", longitude));
    if (match.path("error").asString("").equals(NOTHING_THERE)) {
      throw new NotFoundException(
          "No address is near that point; check that latitude and longitude are not swapped.");
    }
    return place(REVERSE, match);
  }

  @Override
  protected String getServiceName() {
    return SERVICE;
  }

  @Override
  protected String getBaseUrl() {
    return baseUrl;
  }

  /** The public server has no credentials to refuse, so its 403 is a block for overuse. */
  @Override
  protected @Nullable LLMReadableCheckedException classify(
      String endpoint, int status, Header[] headers, String body) {
    return status == HttpStatus.SC_FORBIDDEN && usesPublicServer()
        ? new RateLimitedException(
            SERVICE, endpoint, RetryAfter.of(headers).orElse(PublicServer.PAUSE_WHEN_BLOCKED))
        : null;
  }

  boolean usesPublicServer() {
    return baseUrl.equals(PublicServer.URL);
  }

  private Place place(String endpoint, JsonNode match) throws ExternalServiceException {
    double latitude = degrees(match.path("lat"));
    double longitude = degrees(match.path("lon"));
    JsonNode name = match.path("display_name");
    if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && name.isString()) {
      String credit = usesPublicServer() ? PublicServer.CREDIT : null;
      return new Place(latitude, longitude, name.asString(), credit);
    }
    throw new ExternalServiceException(
        SERVICE, endpoint, "its reply has no place with coordinates and a name");
  }

  /** Nominatim writes numbers as text. Anything else, null included, must not pass for zero. */
  private static double degrees(JsonNode value) {
    return value.isNull() ? Double.NaN : value.asDouble(Double.NaN);
  }

  private static Query asJson() {
    return new Query().with("format", "jsonv2");
  }
}
