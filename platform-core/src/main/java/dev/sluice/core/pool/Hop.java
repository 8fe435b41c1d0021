package dev.sluice.core.pool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.host.Origin;
import dev.sluice.spi.http.RequestRules;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.URIUtils;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.net.PercentCodec;
import org.apache.hc.core5.net.URIAuthority;
import org.jspecify.annotations.Nullable;

/**
 * One request on the way to an answer: the caller's, or one that a redirect led to.
 *
 * @param request has only the caller's own headers, and is never changed
 */
record Hop(ClassicHttpRequest request, Origin origin) {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Pattern NOT_VISIBLE_ASCII = Pattern.compile("[^!-~]+");
  private static final Pattern NOT_ALLOWED_IN_URL =
      Pattern.compile("[^!-~]|[\"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");

  Hop(ClassicHttpRequest request) {
    this(request, Origin.of(request));
  }

  /**
   * Returns a copy to add the pool's headers to, with any password in the URL as Basic
   * authentication.
   */
  BasicClassicHttpRequest toWire() {
    URIAuthority given = request.getAuthority();
    String path = request.getPath();
    BasicClassicHttpRequest wire =
        new BasicClassicHttpRequest(
            request.getMethod(),
            origin.scheme(),
            new URIAuthority(given.getHostName(), given.getPort()),
            path == null || path.isEmpty() ? "/" : inAscii(path));
    wire.setHeaders(request.getHeaders());
    wire.removeHeaders(RequestRules.HEADER);
    wire.setEntity(request.getEntity());
    if (given.getUserInfo() != null && !wire.containsHeader(HttpHeaders.AUTHORIZATION)) {
      wire.addHeader(
          HttpHeaders.AUTHORIZATION, basic(PercentCodec.decode(given.getUserInfo(), UTF_8)));
    }
    return wire;
  }

  /**
   * Returns where the response redirects to, or null if it is no redirect that is safe to follow.
   */
  @Nullable Hop redirectedBy(HttpResponse response) {
    int status = response.getCode();
    Header location =
        REDIRECTS.contains(status) ? response.getFirstHeader(HttpHeaders.LOCATION) : null;
    String method = request.getMethod().toUpperCase(Locale.ROOT);
    boolean moved =
        status == HttpStatus.SC_MOVED_PERMANENTLY || status == HttpStatus.SC_MOVED_TEMPORARILY;
    if (location == null || (moved && method.equals("POST"))) {
      return null;
    }
    boolean becomesGet = status == HttpStatus.SC_SEE_OTHER && !method.equals("HEAD");
    HttpEntity body = becomesGet ? null : request.getEntity();
    Hop next = resolve(becomesGet ? "GET" : request.getMethod(), location.getValue());
    if (next == null) {
      return null;
    }
    boolean sameOrigin = next.origin.equals(origin);
    if (!next.origin.isHttp()
        || (origin.isSecure() && !next.origin.isSecure())
        || (body != null && !(sameOrigin && body.isRepeatable()))) {
      return null;
    }
    next.request.setEntity(body);
    if (sameOrigin) {
      next.request.setAuthority(request.getAuthority());
      Arrays.stream(request.getHeaders())
          .filter(
              header ->
                  body != null || !header.getName().toLowerCase(Locale.ROOT).startsWith("content-"))
          .forEach(next.request::addHeader);
    }
    return next;
  }

  /** Returns the URL without any password. */
  String url() {
    ClassicHttpRequest wire = toWire();
    return request.getScheme() + "://" + wire.getAuthority() + wire.getPath();
  }

  static String basic(String userAndPassword) {
    return "Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
  }

  /** A {@link URI} may hold any letter, which HttpClient would write as a question mark. */
  private static String inAscii(String path) {
    for (int i = 0; i < path.length(); i++) {
      if (path.charAt(i) < '!' || path.charAt(i) > '~') {
        return NOT_VISIBLE_ASCII
            .matcher(path)
            .replaceAll(found -> PercentCodec.encode(found.group(), UTF_8));
      }
    }
    return path;
  }

  private @Nullable Hop resolve(String method, String location) {
    try {
      URI target = URIUtils.resolve(new URI(escape(url())), new URI(escape(location.strip())));
      return new Hop(new BasicClassicHttpRequest(method, target));
    } catch (URISyntaxException | IllegalArgumentException e) {
      return null;
    }
  }

  /**
   * Servers put raw spaces and UTF-8 into locations. A header is read as one character for each
   * byte.
   */
  private static String escape(String url) {
    return NOT_ALLOWED_IN_URL
        .matcher(url)
        .replaceAll(found -> PercentCodec.encode(found.group(), ISO_8859_1));
  }
}
