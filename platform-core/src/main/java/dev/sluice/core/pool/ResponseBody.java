package dev.sluice.core.pool;

import dev.sluice.spi.host.SendException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * A response's body as its reader sees it: decoded, counted against the cap, and with typed
 * failures. Its end frees the connection; any other way out drops it.
 */
final class ResponseBody extends InputStream {
  /** Closing early still saves the connection if the rest comes within this many quick reads. */
  private static final int MOST_READS_TO_DRAIN = 16;

  private static final Timeout QUICK_READ = Timeout.ofMilliseconds(10);
  private static final int DRAIN_BUFFER = 4096;
  private static final int FIRST_ARRAY = 128 * 1024;
  private static final int GROWTH = 10;

  /** Wraps a stream in a decompressor. */
  interface Decoder {
    InputStream decode(InputStream encoded) throws IOException;
  }

  private final Exchange exchange;
  private final HttpEntity raw;
  private final long cap;
  private @Nullable Decoder decoder;
  private @Nullable InputStream source;
  private long count;
  private boolean done;
  private boolean complete;

  ResponseBody(Exchange exchange, HttpEntity raw, long cap) {
    this.exchange = exchange;
    this.raw = raw;
    this.cap = cap;
  }

  HttpEntity asEntity() {
    return new Entity();
  }

  HttpEntity asEntity(Decoder withDecoder) {
    decoder = withDecoder;
    return new Entity();
  }

  SendException tooLarge() {
    return refuse(
        "its reply is larger than the limit of "
            + cap
            + " bytes (http.max-body, or the tool's own)");
  }

  SendException refuse(String detail) {
    done = true;
    return exchange.refuse(detail);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, into.length);
    if (complete) {
      return -1;
    }
    if (done) {
      throw new IOException("The response has been closed");
    }
    int read;
    try {
      read = source().read(into, offset, length);
    } catch (IOException e) {
      done = true;
      throw exchange.failed(e);
    }
    count += Math.max(0, read);
    if (count > cap) {
      throw tooLarge();
    }
    if (read < 0 || count == knownLength()) {
      complete = true;
      close();
    }
    return read;
  }

  @Override
  public byte[] readAllBytes() throws IOException {
    long length = knownLength();
    if (length < 0 || length > Integer.MAX_VALUE) {
      return super.readAllBytes();
    }
    // The JDK would read in small pieces and copy them all. The array still grows in steps, or a
    // server could fill the heap by announcing bytes that it never sends.
    byte[] bytes = {};
    while (!complete) {
      int filled = bytes.length;
      long room = Math.max(FIRST_ARRAY, (long) filled * GROWTH);
      bytes = Arrays.copyOf(bytes, filled + (int) Math.min(room, length - count));
      readNBytes(bytes, filled, bytes.length - filled);
    }
    return bytes;
  }

  @Override
  public void close() {
    if (!done) {
      done = true;
      // A decoder stops at the end of its data, which may be before the end of the message.
      exchange.end((complete && decoder == null) || drain());
      closeDecoder();
    }
  }

  private InputStream source() throws IOException {
    if (source == null) {
      source = decoder == null ? raw.getContent() : decoded(decoder);
    }
    return source;
  }

  /** Servers label an empty body as compressed, though no decoder would take it. */
  private InputStream decoded(Decoder with) throws IOException {
    PushbackInputStream encoded = new Encoded(raw.getContent());
    int first = encoded.read();
    if (first < 0) {
      return InputStream.nullInputStream();
    }
    encoded.unread(first);
    return with.decode(encoded);
  }

  private long knownLength() {
    return decoder == null ? raw.getContentLength() : -1;
  }

  private boolean drain() {
    try {
      exchange.lease().setReadTimeout(QUICK_READ);
      byte[] discarded = new byte[DRAIN_BUFFER];
      for (int i = 0; i < MOST_READS_TO_DRAIN; i++) {
        if (raw.getContent().read(discarded) < 0) {
          return true;
        }
      }
      return false;
    } catch (IOException | IllegalStateException e) {
      return false;
    }
  }

  /** Frees the inflater's native memory now and not at some later collection. */
  private void closeDecoder() {
    if (decoder != null) {
      Closer.closeQuietly(source);
    }
  }

  /** The body as a decoder sees it. */
  private static final class Encoded extends PushbackInputStream {
    Encoded(InputStream in) {
      super(in);
    }

    /** On JDK 21, gzip would silently end at a member whose successor has not arrived yet. */
    @Override
    public int available() {
      return 1;
    }

    /** Closing HttpClient's own stream would read it to its end, however far off that is. */
    @Override
    public void close() {}
  }

  private final class Entity extends AbstractHttpEntity {
    Entity() {
      super(
          raw.getContentType(), decoder == null ? raw.getContentEncoding() : null, raw.isChunked());
    }

    @Override
    public InputStream getContent() {
      return ResponseBody.this;
    }

    @Override
    public long getContentLength() {
      return knownLength();
    }

    @Override
    public boolean isStreaming() {
      return true;
    }

    @Override
    public void close() {
      ResponseBody.this.close();
    }
  }
}
