package dev.sluice.core.pool;

import dev.sluice.core.pool.ResponseBody.Decoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.http.message.MessageSupport;

/** Undoes a response's compression. */
final class ContentCodings {
  static final Header ACCEPTED = new BasicHeader(HttpHeaders.ACCEPT_ENCODING, "gzip, deflate");

  private static final int MOST_LAYERS = 2;
  private static final int INFLATE_BUFFER = 8192;

  private ContentCodings() {}

  /**
   * Returns the decoded entity, and removes the headers that no longer hold for it.
   *
   * @param callerAsked whether the caller chose {@code Accept-Encoding}, and so decodes what we
   *     cannot
   */
  static HttpEntity decoded(HttpResponse response, ResponseBody body, boolean callerAsked)
      throws IOException {
    if (!response.containsHeader(HttpHeaders.CONTENT_ENCODING)) {
      return body.asEntity();
    }
    List<Decoder> layers = new ArrayList<>(MOST_LAYERS);
    for (var codings = MessageSupport.iterateTokens(response, HttpHeaders.CONTENT_ENCODING);
        codings.hasNext(); ) {
      String coding = codings.next().toLowerCase(Locale.ROOT);
      switch (coding) {
        case "gzip", "x-gzip" ->
            layers.add(encoded -> new GZIPInputStream(encoded, INFLATE_BUFFER));
        case "deflate" -> layers.add(DeflateInputStream::new);
        case "br", "zstd", "compress", "x-compress" -> {
          if (callerAsked) {
            return body.asEntity();
          }
          throw body.refuse("its reply is compressed with " + coding + ", which was not asked for");
        }
        default -> {} // Servers put charsets and other things here that are no compression.
      }
    }
    if (layers.isEmpty()) {
      return body.asEntity();
    }
    if (layers.size() > MOST_LAYERS) {
      throw body.refuse("its reply is compressed more than twice over");
    }
    response.removeHeaders(HttpHeaders.CONTENT_ENCODING);
    response.removeHeaders(HttpHeaders.CONTENT_LENGTH);
    return body.asEntity(
        encoded -> {
          var stream = encoded;
          for (Decoder layer : layers.reversed()) {
            stream = layer.decode(stream);
          }
          return stream;
        });
  }
}
