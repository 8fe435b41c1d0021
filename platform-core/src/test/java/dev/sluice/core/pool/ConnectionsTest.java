package dev.sluice.core.pool;

import static dev.sluice.core.RawServer.OK;
import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static dev.sluice.core.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sluice.core.Call;
import dev.sluice.core.Log;
import dev.sluice.core.OpenClient;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.ExternalServiceException.Kind;
import dev.sluice.spi.error.HttpErrorResponse;
import dev.sluice.spi.http.HttpConnectionPools;
import dev.sluice.spi.http.HttpReply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.HttpEntities;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a connection when servers, tools or time misbehave. */
class ConnectionsTest {
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration LONG = Duration.ofMinutes(10);

  @RegisterExtension final Rig rig = new Rig();

  private final CloseableHttpClient client = HttpConnectionPools.getInstance().getClient();

  @Test
  void theStandardTimeLimitsAreTheSpecifiedOnes() {
    PoolTimeouts standard = PoolTimeouts.STANDARD;
    assertThat(
            List.of(
                standard.connect(), standard.response(), standard.lease(), standard.closeAfter()))
        .containsExactly(
            Duration.ofSeconds(30),
            Duration.ofMinutes(15),
            Duration.ofMinutes(60),
            Duration.ofMinutes(5));
    assertThat(standard.checkAfter()).isLessThan(Duration.ofSeconds(1));
  }

  @Test
  void connectingTimesOut() throws Exception {
    rig.timeouts(new PoolTimeouts(SHORT, LONG, LONG, SHORT, LONG)).platform();
    List<Socket> backlog = new ArrayList<>();
    try (ServerSocket full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 100; i++) {
                  backlog.add(new Socket());
                  backlog
                      .getLast()
                      .connect(
                          new InetSocketAddress(full.getInetAddress(), full.getLocalPort()), 100);
                }
              })
          .isInstanceOf(SocketTimeoutException.class);

      assertThat(failure("http://127.0.0.1:" + full.getLocalPort()))
          .hasMessageContaining("timeout")
          .returns(Kind.CONNECT_TIMEOUT, ExternalServiceException::getKind);
    } finally {
      for (Socket socket : backlog) {
        socket.close();
      }
    }
  }

  @Test
  void aHandshakeThatStallsEndsAtTheConnectTimeout() throws Exception {
    rig.timeouts(new PoolTimeouts(SHORT, LONG, LONG, SHORT, LONG)).platform();
    try (RawServer server = RawServer.silent()) {
      assertThat(failure("https://127.0.0.1:" + server.port()).getKind())
          .isEqualTo(Kind.CONNECT_TIMEOUT);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"})
  void theResponseAndEachReadTimeOut(String sentBeforeStalling) throws Exception {
    rig.timeouts(new PoolTimeouts(LONG, SHORT, LONG, SHORT, LONG)).platform();
    try (RawServer server = RawServer.answering(head -> sentBeforeStalling)) {
      assertThat(failure(server.url()).getKind()).isEqualTo(Kind.RESPONSE_TIMEOUT);
    }
  }

  @Test
  void aRequestsOwnTimeoutReplacesThePools() throws Exception {
    rig.timeouts(new PoolTimeouts(LONG, LONG, LONG, SHORT, LONG)).platform();
    try (RawServer server = RawServer.silent()) {
      HttpGet request = new HttpGet(server.url());
      request.setConfig(RequestConfig.custom().setResponseTimeout(Timeout.of(SHORT)).build());

      assertThatThrownBy(() -> client.execute(request, HttpReply.reader()))
          .hasMessageContaining("timeout");
    }
  }

  @Test
  void waitingForAConnectionTimesOutWithThePoolsNumbers() throws Exception {
    rig.set("http.pool-size", 1)
        .timeouts(new PoolTimeouts(LONG, LONG, SHORT, SHORT, LONG))
        .platform();
    try (RawServer server = RawServer.answering(head -> OK);
        ClassicHttpResponse held = client.executeOpen(null, new HttpGet(server.url()), null)) {
      assertThat(held.getCode()).isEqualTo(200);
      assertThatThrownBy(() -> get(server)).hasMessageContaining("1 of 1 connections leased");
    }
  }

  @Test
  void anIdleConnectionIsClosedWithNoFurtherRequest() throws Exception {
    rig.timeouts(new PoolTimeouts(LONG, LONG, LONG, SHORT, SHORT)).platform();
    try (RawServer server = RawServer.answering(head -> OK)) {
      get(server);
      until(() -> server.ended.get() == 1 && rig.load().connectionsIdle() == 0);
    }
  }

  @Test
  void closingThePlatformEndsAnIdleConnectionWithoutAReset() throws Exception {
    CompletableFuture<String> ending = new CompletableFuture<>();
    try (RawServer server =
        new RawServer(
            peer -> {
              peer.read();
              peer.write(OK);
              try {
                ending.complete(peer.read() == null ? "end of stream" : "another request");
              } catch (IOException e) {
                ending.complete(e.toString());
              }
            })) {
      rig.platform();
      get(server);

      rig.platform().close();

      assertThat(ending.get()).isEqualTo("end of stream");
    }
  }

  @Test
  void closingThePlatformDropsAConnectionThatIsInUse() throws Exception {
    rig.platform();
    try (RawServer server = RawServer.silent()) {
      FutureTask<HttpReply> outsideAnyJob = new FutureTask<>(() -> get(server));
      Thread.startVirtualThread(outsideAnyJob);
      until(() -> server.requests.size() == 1);

      rig.platform().close();

      assertThatThrownBy(outsideAnyJob::get).hasMessageContaining("aborted");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "x", "HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n"})
  void aConnectionThatWasClosedOrWrittenToWhileIdleFailsNoRequest(String stray) throws Exception {
    rig.timeouts(new PoolTimeouts(LONG, LONG, LONG, Duration.ZERO, LONG)).platform();
    CountDownLatch idle = new CountDownLatch(1);
    CountDownLatch spoiled = new CountDownLatch(1);
    try (RawServer server =
        new RawServer(
            peer -> {
              peer.read();
              peer.write(OK);
              idle.await();
              if (stray.isEmpty()) {
                peer.socket.shutdownOutput();
              } else {
                peer.write(stray);
              }
              spoiled.countDown();
              peer.read();
            })) {
      get(server);
      idle.countDown();
      spoiled.await();

      assertThat(get(server).status()).isEqualTo(200);
      assertThat(server.accepted).hasValue(2);
    }
  }

  @Test
  void bytesBeyondAResponseNeverAnswerTheNextRequest() throws Exception {
    rig.platform();
    try (RawServer server =
        RawServer.answering(head -> OK + RawServer.reply("418 Stray", "", ""))) {
      assertThat(List.of(get(server).status(), get(server).status())).containsOnly(200);
    }
  }

  @Test
  void aCloseThatRacesTheWriteIsRetryableAndNotResent() throws Exception {
    rig.platform();
    try (RawServer server = new RawServer(RawServer.Peer::read)) {
      assertThat(failure(server.url()))
          .hasMessageContainingAll("closed by the peer", "may have arrived")
          .matches(ExternalServiceException::isRetryable);
      assertThat(server.requests).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 503})
  void aRefusalIsSentOnceAndReachesTheCallerWithoutASleep(int status) throws Exception {
    rig.fakeClock();
    try (RawServer server =
        RawServer.answering(head -> RawServer.reply(status + " No", "Retry-After: 3600\r\n", ""))) {
      rig.client(new OpenClient("api", server.url()));
      rig.platform();

      assertThat(get(server).status()).isEqualTo(status);
      assertThat(server.requests).hasSize(1);
    }
  }

  @Test
  void closingTheClientLeavesThePoolOpen() throws Exception {
    try (RawServer server = RawServer.answering(head -> OK)) {
      rig.tool(
          "closes",
          PLACE,
          (text, job) -> {
            try (CloseableHttpClient own = job.getHttpClient();
                CloseableHttpClient shared = client) {
              return own.execute(new HttpGet(server.url()), HttpReply.reader()).status();
            }
          });

      assertThat(List.of(rig.call("closes").get().intValue(), rig.call("closes").get().intValue()))
          .containsOnly(200);
      assertThat(server.accepted).hasValue(1);
    }
  }

  @Test
  void anErrorInsideARequestCostsOneConnection() throws Exception {
    rig.platform();
    try (RawServer server = RawServer.answering(head -> OK);
        RawServer other = RawServer.answering(head -> OK)) {
      get(other);
      HttpPost post = new HttpPost(server.url());
      post.setEntity(
          HttpEntities.create(
              out -> {
                throw new OutOfMemoryError("while writing");
              },
              ContentType.TEXT_PLAIN));

      assertThatThrownBy(() -> client.execute(post, HttpReply.reader()))
          .isInstanceOf(OutOfMemoryError.class);
      assertThat(List.of(get(server).status(), get(other).status())).containsOnly(200);
      assertThat(other.accepted).hasValue(1);
    }
  }

  @Test
  void anErrorWhileAResponseIsReadHoldsNoConnection() throws Exception {
    rig.platform();
    try (RawServer server = RawServer.answering(head -> OK)) {
      assertThatThrownBy(
              () ->
                  client.execute(
                      new HttpGet(server.url()),
                      response -> {
                        throw new OutOfMemoryError("while reading");
                      }))
          .isInstanceOf(OutOfMemoryError.class);

      assertThat(rig.load().connectionsLeased()).isZero();
      assertThat(get(server).status()).isEqualTo(200);
    }
  }

  @Test
  void aResponseLeftOpenIsReclaimedAndLoggedWithTheToolsName() throws Exception {
    try (RawServer server = RawServer.answering(head -> OK);
        Log log = new Log()) {
      rig.client(new OpenClient("api", server.url()), Limit.concurrency(1));
      rig.tool(
          "leaky",
          PLACE,
          (text, job) ->
              job.getHttpClient().executeOpen(null, new HttpGet(server.url()), null).getCode());

      rig.call("leaky").get();

      assertThat(rig.load().connectionsLeased()).isZero();
      assertThat(rig.platform().reclaimedResponses()).isOne();
      assertThat(log.text()).contains("The tool leaky left a response");
    }
  }

  @Test
  void cancellingAJobAbortsItsSocketEvenOnAnotherThread() throws Exception {
    try (RawServer server = RawServer.silent()) {
      rig.tool(
          "forks",
          PLACE,
          (text, job) -> {
            Thread.ofPlatform()
                .start(
                    () ->
                        assertThatThrownBy(
                            () ->
                                job.getHttpClient()
                                    .execute(new HttpGet(server.url()), HttpReply.reader())))
                .join();
            return "";
          });
      Call call = rig.call("forks");
      until(() -> server.requests.size() == 1);

      call.cancel(true);

      until(() -> server.ended.get() == 1);
    }
  }

  @Test
  void aBodyThatDripsForeverEndsAtTheDefaultTimeout() throws Exception {
    FakeScheduler clock = rig.fakeClock();
    try (RawServer server =
        RawServer.answering(
            head -> "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n")) {
      rig.tool("drip", PLACE, (text, job) -> get(server).body());
      Call call = rig.call("drip");
      until(() -> server.requests.size() == 1);

      clock.advance(Duration.ofMinutes(30).minusMillis(1));
      assertThat(call).isNotDone();
      clock.advance(Duration.ofMillis(1));

      assertThat(failureOf(call).getCode()).isEqualTo(ErrorCode.TIMEOUT);
      until(() -> server.ended.get() == 1);
    }
  }

  @Test
  void aFailureToConnectSaysItsKind() throws Exception {
    rig.platform();
    RawServer gone = RawServer.silent();
    gone.close();
    assertThat(failure(gone.url()))
        .hasMessageContaining("refused")
        .isNotInstanceOf(HttpErrorResponse.class)
        .returns(Kind.REFUSED, ExternalServiceException::getKind);
    assertThat(failure(gone.url()).toJson().get("error").has("status")).isFalse();

    try (RawServer plain =
        new RawServer(
            peer -> {
              peer.write(OK);
              peer.socket.getInputStream().readAllBytes();
            })) {
      assertThat(failure("https://127.0.0.1:" + plain.port()))
          .hasMessageContaining("TLS handshake")
          .returns(Kind.TLS_HANDSHAKE, ExternalServiceException::getKind);
    }
  }

  private HttpReply get(RawServer server) throws IOException {
    return client.execute(new HttpGet(server.url()), HttpReply.reader());
  }

  private static ExternalServiceException failure(String url) {
    return catchThrowableOfType(
        ExternalServiceException.class, () -> new OpenClient("api", url).get("/"));
  }
}
