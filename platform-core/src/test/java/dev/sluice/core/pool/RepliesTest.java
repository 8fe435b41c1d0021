package dev.sluice.core.pool;

import static dev.sluice.core.RawServer.reply;
import static dev.sluice.core.Rig.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Platform;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.spi.http.HttpConnectionPools;
import dev.sluice.spi.http.HttpReply;
import dev.sluice.spi.http.RequestRules;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes out with a request, and how its reply is read. */
class RepliesTest {
  private static final int CAP = 100_000;

  @RegisterExtension
  final Rig rig = new Rig().set("http.max-body", CAP).set("http.contact", "ops@example.org");

  private volatile String answer = RawServer.OK;

  @AutoClose final RawServer server = RawServer.answering(head -> answer);

  private final CloseableHttpClient client = HttpConnectionPools.getInstance().getClient();

  RepliesTest() throws IOException {}

  @BeforeEach
  void start() {
    rig.platform();
  }

  @Test
  void theConnectionIsFreeBeforeTheCallerSeesTheReply() throws Exception {
    HttpReply reply = get(reply("201 Created", "X-Tag: first\r\nx-tag: second\r\n", "made"));

    assertThat(rig.load().connectionsIdle()).isOne();
    assertThat(reply.status()).isEqualTo(201);
    assertThat(reply.body()).isEqualTo("made");
    assertThat(reply.headers()).hasSize(3);
    assertThat(reply.header("X-TAG")).isEqualTo("first");
    assertThat(reply.header("Missing")).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {204, 304})
  void aReplyWithoutABodyHasEmptyText(int status) throws Exception {
    assertThat(get("HTTP/1.1 " + status + " Nothing\r\nContent-Encoding: gzip\r\n\r\n").body())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "text/plain; charset=ISO-8859-1 | ISO-8859-1",
        "text/plain;CHARSET=\"utf-16\"  | UTF-16",
        "text/plain                     | UTF-8",
        "text/plain; charset=no-such    | UTF-8",
        "text/plain; charset=?!         | UTF-8",
        "text/plain; charset=           | UTF-8"
      })
  void textIsDecodedByTheDeclaredCharsetElseAsUtf8(String type, String charset) throws Exception {
    String bytes = new String("Zürich".getBytes(Charset.forName(charset)), ISO_8859_1);

    assertThat(get(reply("200 OK", "Content-Type: " + type + "\r\n", bytes)).body())
        .isEqualTo("Zürich");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "GZIP", "deflate", "utf-8, gzip"})
  void aDecodedReplyNoLongerClaimsItsCompression(String coding) throws Exception {
    HttpReply reply =
        get(reply("200 OK", "Content-Encoding: " + coding + "\r\n", compressed("Zürich", coding)));

    assertThat(reply.body()).isEqualTo("Zürich");
    assertThat(reply.header("Content-Encoding")).isNull();
    assertThat(reply.header("Content-Length")).isNull();
    assertThat(rig.load().connectionsIdle()).isOne();
  }

  @Test
  void anEncodingThatIsNoCompressionIsIgnored() throws Exception {
    assertThat(get(reply("200 OK", "Content-Encoding: utf-8\r\n", "plain")).body())
        .isEqualTo("plain");
  }

  @ParameterizedTest
  @CsvSource({"gzip, damaged", "br, not asked for"})
  void aBodyThatCannotBeDecodedIsNeverPassedOnAsText(String coding, String complaint) {
    assertThatThrownBy(
            () -> get(reply("200 OK", "Content-Encoding: " + coding + "\r\n", "plain text")))
        .hasMessageContaining(complaint);
  }

  @Test
  void aBodyThatIsCutShortFails() throws Exception {
    try (RawServer cut =
        new RawServer(
            peer -> {
              peer.read();
              peer.write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf");
            })) {
      assertThatThrownBy(() -> client.execute(new HttpGet(cut.url()), HttpReply.reader()))
          .hasMessageContaining("middle of the reply");
    }
  }

  @Test
  void theCapCountsBytesAfterDecompression() throws Exception {
    assertThat(get(reply("200 OK", "", "x".repeat(CAP))).bytes()).hasSize(CAP);
    assertThatThrownBy(
            () ->
                get(
                    reply(
                        "200 OK",
                        "Content-Encoding: gzip\r\n",
                        compressed("x".repeat(CAP + 1), "gzip"))))
        .hasMessageContainingAll("larger than", "http.max-body");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Content-Length: 999999999999", "Connection: close"})
  void anEndlessBodyIsAbortedAndNotDrained(String framing) throws Exception {
    try (RawServer endless =
        new RawServer(
            peer -> {
              peer.read();
              peer.write("HTTP/1.1 200 OK\r\n" + framing + "\r\n\r\n");
              while (true) {
                peer.write("x".repeat(10_000));
              }
            })) {
      assertThatThrownBy(() -> client.execute(new HttpGet(endless.url()), HttpReply.reader()))
          .hasMessageContaining("larger than");
      until(() -> endless.ended.get() == 1);
    }
  }

  @Test
  void closingAStalledBodyDoesNotWaitForIt() throws Exception {
    answer = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf";

    assertThat(client.<Integer>execute(new HttpGet(server.url()), response -> response.getCode()))
        .isEqualTo(200);
    until(() -> server.ended.get() == 1);
  }

  @Test
  void aRequestMaySetItsOwnCap() throws Exception {
    answer = reply("200 OK", "", "x".repeat(2 * CAP));
    HttpGet request = new HttpGet(server.url());
    RequestRules.NONE.withMaxBody(2 * CAP).applyTo(request);

    assertThat(client.execute(request, HttpReply.reader()).bytes()).hasSize(2 * CAP);
    assertThat(server.requests.getFirst()).doesNotContain(RequestRules.HEADER);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 131_073, 131_074, 1_500_000})
  void theRestOfABodyIsReadWholeWhateverItsLength(int length) throws Exception {
    byte[] body = new byte[length];
    new Random(length).nextBytes(body);
    answer = reply("200 OK", "", new String(body, ISO_8859_1));
    HttpGet request = new HttpGet(server.url());
    RequestRules.NONE.withMaxBody(length).applyTo(request);

    byte[] rest =
        client.execute(
            request,
            response -> {
              response.getEntity().getContent().skipNBytes(1);
              return response.getEntity().getContent().readAllBytes();
            });

    assertThat(Arrays.mismatch(rest, Arrays.copyOfRange(body, 1, length))).isEqualTo(-1);
    assertThat(rig.load().connectionsIdle()).isOne();
  }

  @Test
  void anEndlessHeaderIsRefused() {
    assertThatThrownBy(() -> get("HTTP/1.1 200 OK\r\nX: " + "x".repeat(CAP)))
        .hasMessageContaining("too long headers");
  }

  @Test
  void noCookieOrAuthenticationCarriesOverToTheNextRequest() throws Exception {
    answer =
        reply("401 Who", "Set-Cookie: session=1\r\nWWW-Authenticate: Basic realm=\"r\"\r\n", "");
    client.execute(new HttpGet(server.url().replace("//", "//user:p%40ss@")), HttpReply.reader());
    get(RawServer.OK);

    assertThat(server.requests).hasSize(2);
    assertThat(server.requests.getFirst()).contains("Authorization: Basic dXNlcjpwQHNz");
    assertThat(server.requests.getLast()).doesNotContain("Cookie", "Authorization");
  }

  @Test
  void theUserAgentNamesSluiceItsVersionAndTheContact() throws Exception {
    get(RawServer.OK);

    assertThat(Platform.version()).matches("\\d+\\.\\d+.*");
    assertThat(server.requests.getFirst())
        .contains("User-Agent: Sluice/" + Platform.version() + " (ops@example.org)\n");
  }

  @Test
  void aLineBreakInAHeaderValueStartsNoHeader() throws Exception {
    HttpGet request = new HttpGet(server.url());
    request.addHeader("X-Note", "a\r\nX-Injected: b");
    client.execute(request, HttpReply.reader());

    assertThat(server.requests.getFirst().lines()).noneMatch(line -> line.startsWith("X-Injected"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "deflate"})
  void anEmptyBodyMayBeLabelledAsCompressed(String coding) throws Exception {
    String head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: " + coding;

    assertThat(get(head + "\r\n\r\n0\r\n\r\n").body()).isEmpty();
    assertThat(rig.load().connectionsIdle()).isOne();
  }

  @Test
  void everyMemberOfAGzipBodyIsRead() throws Exception {
    String member = compressed("part", "gzip");
    String chunk = Integer.toHexString(member.length()) + "\r\n" + member + "\r\n";
    String head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n\r\n";

    assertThat(get(head + chunk + chunk + "0\r\n\r\n").body()).isEqualTo("partpart");
  }

  @Test
  void lettersBeyondAsciiInAUrlAreSentAsUtf8() throws Exception {
    client.execute(new HttpGet(server.url() + "/東京?q=é%20𝄞"), HttpReply.reader());

    assertThat(server.requests.getFirst())
        .startsWith("GET /%E6%9D%B1%E4%BA%AC?q=%C3%A9%20%F0%9D%84%9E ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://127.0.0.1:99999/", "http://", "http://[oops/", "mailto:a@example.org"})
  void aRedirectToNowhereSurfacesAndHoldsNoConnection(String location) throws Exception {
    assertThat(get(reply("302 Found", "Location: " + location + "\r\n", "moved")).status())
        .isEqualTo(302);
    assertThat(rig.load().connectionsLeased()).isZero();
  }

  private HttpReply get(String rawAnswer) throws IOException {
    answer = rawAnswer;
    return client.execute(new HttpGet(server.url()), HttpReply.reader());
  }

  private static String compressed(String text, String coding) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        coding.equals("deflate") ? new DeflaterOutputStream(bytes) : new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toString(ISO_8859_1);
  }
}
