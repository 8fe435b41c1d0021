package dev.sluice.core.pool;

import static dev.sluice.core.Rig.NOTHING;
import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static dev.sluice.core.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Call;
import dev.sluice.core.OpenClient;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.http.HttpConnectionPools;
import dev.sluice.spi.http.HttpReply;
import dev.sluice.spi.model.TokenEstimate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.pool.PoolStats;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How jobs and other code reach the pool, and what the gate counts. */
class PlacesTest {
  @RegisterExtension final Rig rig = new Rig();
  @AutoClose final RawServer server = RawServer.answering(head -> RawServer.OK);

  private final CountDownLatch blocking = new CountDownLatch(1);
  private final CountDownLatch release = new CountDownLatch(1);
  private final HttpConnectionPools pools = HttpConnectionPools.getInstance();

  PlacesTest() throws IOException {}

  @Test
  void jobsAndOtherCodeShareOnePool() throws Exception {
    rig.tool("get", PLACE, (text, job) -> get(job.getHttpClient()));

    assertThat(rig.call("get").get().intValue()).isEqualTo(200);
    assertThat(get(pools.getClient())).isEqualTo(200);
    assertThat(server.accepted).hasValue(1);
  }

  @Test
  void thePlaceIsGrantedBeforeTheToolRunsAndComesBackHoweverItEnds() throws Exception {
    rig.set("http.pool-size", 1)
        .tool(
            "end",
            PLACE,
            (how, job) ->
                switch (how) {
                  case "exception" -> throw new IOException("broken");
                  case "error" -> throw new StackOverflowError();
                  case "cancel" -> block();
                  default -> rig.load().placesHeld();
                });

    assertThat(failureOf(rig.call("end", "exception")).getCode()).isEqualTo(ErrorCode.INTERNAL);
    assertThat(failureOf(rig.call("end", "error")).getCode()).isEqualTo(ErrorCode.INTERNAL);
    Call cancelled = rig.call("end", "cancel");
    until(() -> blocking.getCount() == 0);
    cancelled.cancel(true);
    assertThat(rig.call("end").get().intValue()).isEqualTo(1);
  }

  @Test
  void aJobHoldsNoPlaceWhileItWaitsForAService() throws Exception {
    OpenClient slow =
        rig.client(new OpenClient("slow", server.url()), Limit.rate(1, Duration.ofHours(1)));
    rig.set("http.pool-size", 1)
        .tool("twice", Rig.service("slow"), (text, job) -> List.of(slow.get("/a"), slow.get("/b")))
        .tool("other", PLACE, (text, job) -> "ran");

    Call parked = rig.call("twice");
    Call queued = rig.call("twice");

    assertThat(rig.call("other").get().stringValue()).isEqualTo("ran");
    assertThat(rig.load().placesHeld()).isZero();
    assertThat(server.requests).hasSize(1);
    queued.cancel(true);
    parked.cancel(true);
  }

  @Test
  void declaringAServiceImpliesThePlace() throws Exception {
    rig.client(new OpenClient("api", server.url()));
    rig.tool("held", Rig.service("api"), (text, job) -> rig.load().placesHeld());

    assertThat(rig.call("held").get().intValue()).isEqualTo(1);
  }

  @Test
  void declaringEmbeddingsImpliesThePlace() throws Exception {
    rig.register(
            context ->
                context.setEmbeddingModel(
                    texts -> {
                      throw new AssertionError("The tool only declares it");
                    }))
        .tool(
            "held",
            requirements -> requirements.setEmbeddingModel(TokenEstimate.of(10, 0)),
            (text, job) -> rig.load().placesHeld());

    assertThat(rig.call("held").get().intValue()).isEqualTo(1);
  }

  @Test
  void anUndeclaredJobMaySendAndIsNotCounted() throws Exception {
    rig.set("http.pool-size", 1)
        .tool("block", PLACE, (text, job) -> block())
        .tool("get", NOTHING, (text, job) -> get(job.getHttpClient()));
    rig.call("block");

    assertThat(rig.call("get").get().intValue()).isEqualTo(200);
    assertThat(get(pools.getClient())).as("code outside a job").isEqualTo(200);
    release.countDown();
  }

  @Test
  void theGateHasAsManyPlacesAsThePoolAndCountsJobsThatNeverUseIt() throws Exception {
    rig.set("http.pool-size", 3).tool("block", PLACE, (text, job) -> block());

    List<Call> calls = Stream.generate(() -> rig.call("block")).limit(5).toList();

    assertThat(rig.load().running()).isEqualTo(3);
    assertThat(rig.load().waiting()).isEqualTo(2);
    assertThat(calls.getLast().waiting().orElseThrow().reason()).contains("pool of 3");
    release.countDown();
    calls.forEach(Call::join);
  }

  @Test
  void oneHostMayTakeEveryConnectionAndOtherCodeThenWaits() throws Exception {
    rig.set("http.pool-size", 30).platform();
    List<ClassicHttpResponse> open = Stream.generate(this::open).limit(30).toList();
    FutureTask<Integer> extra = new FutureTask<>(() -> get(pools.getClient()));
    Thread.startVirtualThread(extra);

    until(() -> pools.getStats().getPending() == 1);
    assertThat(pools.getStats())
        .extracting(PoolStats::getLeased, PoolStats::getAvailable, PoolStats::getMax)
        .containsExactly(30, 0, 30);
    for (ClassicHttpResponse response : open) {
      response.close();
    }
    assertThat(extra.get()).isEqualTo(200);
    assertThat(pools.getStats())
        .extracting(PoolStats::getLeased, PoolStats::getAvailable, PoolStats::getPending)
        .containsExactly(0, 30, 0);
  }

  @Test
  void theSizeBoundsAllHostsTogether() throws Exception {
    rig.set("http.pool-size", 1).platform();
    try (RawServer other = RawServer.answering(head -> RawServer.OK)) {
      FutureTask<HttpReply> second =
          new FutureTask<>(
              () -> pools.getClient().execute(new HttpGet(other.url()), HttpReply.reader()));
      try (ClassicHttpResponse first = open()) {
        Thread.startVirtualThread(second);
        until(() -> pools.getStats().getPending() == 1);
        assertThat(first.getCode()).isEqualTo(200);
        assertThat(other.accepted).hasValue(0);
      }
      assertThat(second.get().status()).isEqualTo(200);
    }
  }

  @Test
  void withNoPlatformADefaultPoolOfAThousandServes() throws Exception {
    assertThat(new OpenClient("api", server.url()).get("/").isObject()).isTrue();
    assertThat(pools.getStats().getMax()).isEqualTo(1000);
    assertThat(pools.getSettings().maxBody()).isEqualTo(64 << 20);
  }

  @Test
  void aJobThatHoldsEveryConnectionIsToldSoAtOnce() {
    rig.set("http.pool-size", 1)
        .tool(
            "greedy",
            PLACE,
            (text, job) -> {
              try (ClassicHttpResponse first = open()) {
                return first.getCode() + get(job.getHttpClient());
              }
            });

    assertThat(failureOf(rig.call("greedy"))).hasMessageContaining("has a response open");
  }

  private int get(CloseableHttpClient client) throws IOException {
    return client.execute(new HttpGet(server.url()), HttpReply.reader()).status();
  }

  private ClassicHttpResponse open() {
    try {
      return pools.getClient().executeOpen(null, new HttpGet(server.url()), null);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private String block() throws InterruptedException {
    blocking.countDown();
    release.await();
    return "released";
  }
}
