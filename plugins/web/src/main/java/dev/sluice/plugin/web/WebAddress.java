package dev.sluice.plugin.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.net.PercentCodec;
import org.jspecify.annotations.Nullable;

/** Reads a URL as people and models write it: with spaces, accents and unencoded punctuation. */
public final class WebAddress {
  private static final int LONGEST = 8192;
  private static final int HIGHEST_PORT = 65_535;
  private static final Pattern PARTS =
      Pattern.compile(
          "(?i)(?<scheme>https?://)(?<user>[^/?#@\\\\]*@)?(?<host>\\[[\\p{XDigit}:.]+]|[^/?#@:\\\\]+?)\\.?"
              + "(?::(?<port>\\d{1,5}))?(?<rest>[/?][^#]*)?(?:#.*)?");
  private static final Pattern HOST = Pattern.compile("\\[.*]|[\\w.-]+");
  private static final Pattern TO_ENCODE =
      Pattern.compile("[^!-~]+|[\"<>\\[\\\\\\]^`{|}]|%(?!\\p{XDigit}{2})");

  private WebAddress() {}

  /**
   * Returns the URL as it is sent, without its fragment.
   *
   * @throws IllegalArgumentException unless it is an http or https URL
   */
  public static URI parse(String text) {
    Matcher parts = PARTS.matcher(text.strip());
    try {
      if (text.length() <= LONGEST && parts.matches()) {
        String host = IDN.toASCII(parts.group("host"), IDN.ALLOW_UNASSIGNED);
        String port = parts.group("port");
        if (HOST.matcher(host).matches()
            && (port == null || Integer.parseInt(port) <= HIGHEST_PORT)) {
          return URI.create(
              parts.group("scheme")
                  + encoded(parts.group("user"))
                  + host
                  + (port == null ? "" : ":" + port)
                  + encoded(parts.group("rest")));
        }
      }
    } catch (IllegalArgumentException e) {
      // Not passed on as the cause, because it quotes the query.
    }
    throw new IllegalArgumentException(
        "url must be a whole http or https URL of up to %s characters, like https://example.org/page"
            .formatted(LONGEST));
  }

  /** Returns the decoded last segment of the path, which is empty for a folder. */
  public static String fileName(URI url) {
    return url.getPath().substring(url.getPath().lastIndexOf('/') + 1);
  }

  private static String encoded(@Nullable String part) {
    return part == null
        ? ""
        : TO_ENCODE.matcher(part).replaceAll(found -> PercentCodec.encode(found.group(), UTF_8));
  }
}
