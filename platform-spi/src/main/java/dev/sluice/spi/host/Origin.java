package dev.sluice.spi.host;

import dev.sluice.spi.Charge;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.net.URIAuthority;

/**
 * A scheme, host and port, spelled so that equal origins are equal.
 *
 * @param scheme in lower case
 * @param host in lower case; empty where the URL has none
 * @param port the scheme's usual one where the URL has none
 */
public record Origin(String scheme, String host, int port) {
  /** The highest port that there is. */
  public static final int HIGHEST_PORT = 65_535;

  /** Returns the origin of a URL. */
  public static Origin of(URI url) {
    // HttpClient also reads hosts that URI does not, such as those with an underscore.
    return of(new BasicHttpRequest("GET", url));
  }

  /** Returns the origin that a request is addressed to. */
  public static Origin of(HttpRequest request) {
    String scheme =
        Objects.requireNonNullElse(request.getScheme(), "http").toLowerCase(Locale.ROOT);
    URIAuthority authority = request.getAuthority();
    int port = authority == null ? -1 : authority.getPort();
    return new Origin(
        scheme,
        authority == null ? "" : authority.getHostName().toLowerCase(Locale.ROOT),
        port >= 0 ? port : scheme.equals("https") ? 443 : 80);
  }

  /** Returns whether the scheme is {@code https}. */
  public boolean isSecure() {
    return scheme.equals("https");
  }

  /** Returns whether a request can be sent here at all. */
  public boolean isHttp() {
    return !host.isEmpty() && (isSecure() || scheme.equals("http"));
  }

  /** Returns the origin as HttpClient takes it. */
  public HttpHost toHttpHost() {
    return new HttpHost(scheme, host, port);
  }

  /** Returns one unit in this host's own bucket. The usual ports of a host share it. */
  public Charge charge() {
    boolean usualPort = port == 80 || port == 443;
    return new Charge(Charge.HOST_BUCKET + ":" + host + (usualPort ? "" : ":" + port), 1);
  }

  @Override
  public String toString() {
    return scheme + "://" + host + ":" + port;
  }
}
