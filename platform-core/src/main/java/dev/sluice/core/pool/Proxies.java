package dev.sluice.core.pool;

import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.host.Origin;
import dev.sluice.spi.host.SendException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the proxy for an origin: by the JVM's properties where they name one, else by the
 * environment.
 */
final class Proxies {
  /**
   * A proxy that speaks HTTP.
   *
   * @param credentials a user and a password with a colon between, if it needs them
   */
  record Proxy(HttpHost host, @Nullable String credentials) {
    void authorize(HttpRequest request) {
      if (credentials != null) {
        request.setHeader(HttpHeaders.PROXY_AUTHORIZATION, Hop.basic(credentials));
      }
    }
  }

  private final String forHttp;
  private final String forHttps;
  private final HostList direct;

  Proxies(Map<String, String> environment, String alsoDirect) {
    forHttp = variable(environment, "HTTP_PROXY");
    forHttps = variable(environment, "HTTPS_PROXY");
    direct =
        new HostList(
            Arrays.asList((variable(environment, "NO_PROXY") + "," + alsoDirect).split("[,\\s]+")));
  }

  /** Returns null for a direct connection. A proxy that cannot be used is never gone around. */
  @Nullable Proxy forOrigin(Origin origin) throws SendException {
    boolean byProperties = hasProperties(origin);
    String variable = origin.isSecure() ? forHttps : forHttp;
    if ((!byProperties && variable.isEmpty()) || direct.contains(origin)) {
      return null;
    }
    return byProperties ? fromProperties(origin) : fromVariable(variable, origin);
  }

  private static boolean hasProperties(Origin origin) {
    return System.getProperty(origin.isSecure() ? "https.proxyHost" : "http.proxyHost") != null
        || Boolean.getBoolean("java.net.useSystemProxies");
  }

  private static @Nullable Proxy fromProperties(Origin origin) {
    URI target = URI.create(origin.toHttpHost().toURI());
    for (java.net.Proxy proxy : ProxySelector.getDefault().select(target)) {
      if (proxy.type() == java.net.Proxy.Type.HTTP
          && proxy.address() instanceof InetSocketAddress address) {
        String user = System.getProperty(origin.scheme() + ".proxyUser");
        String password = System.getProperty(origin.scheme() + ".proxyPassword", "");
        return new Proxy(
            new HttpHost(address.getHostString(), address.getPort()),
            user == null ? null : user + ":" + password);
      }
    }
    return null;
  }

  private static Proxy fromVariable(String value, Origin target) throws SendException {
    try {
      URI url = new URI(value.contains("://") ? value : "http://" + value);
      Origin proxy = Origin.of(url);
      if (proxy.isHttp()) {
        return new Proxy(proxy.toHttpHost(), url.getUserInfo());
      }
    } catch (URISyntaxException | IllegalArgumentException e) {
      // Not passed on, because it quotes the value, which may hold a password.
    }
    throw new SendException(
        new LLMReadableCheckedException(
            "Nothing was sent to %s, because %s must be like http://host:port; the operator must correct or unset it, or list the host in NO_PROXY."
                .formatted(target.host(), target.isSecure() ? "HTTPS_PROXY" : "HTTP_PROXY")));
  }

  private static String variable(Map<String, String> environment, String name) {
    return Stream.of(name.toLowerCase(Locale.ROOT), name)
        .map(spelling -> environment.getOrDefault(spelling, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }
}
