package dev.sluice.core.pool;

import static dev.sluice.core.RawServer.OK;
import static dev.sluice.core.RawServer.reply;
import static dev.sluice.core.Rig.NOTHING;
import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static dev.sluice.core.Rig.service;
import static dev.sluice.core.Rig.until;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.OpenClient;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.core.ServiceStatus.BucketStatus;
import dev.sluice.core.SettingsException;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.Http429Exception;
import dev.sluice.spi.error.Http503Exception;
import dev.sluice.spi.http.HttpConnectionPools;
import dev.sluice.spi.http.HttpReply;
import dev.sluice.spi.http.Quota;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.core5.http.HttpRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which real requests count against which limits, and what a service's answers do to them. */
class CountingTest {
  private static final Limit DAILY = Limit.rate(100, ofDays(1));

  @RegisterExtension final Rig rig = new Rig();

  private final FakeScheduler clock = rig.fakeClock();
  private volatile String answer = OK;

  @AutoClose
  final RawServer server =
      RawServer.answering(
          head ->
              head.contains("/moved ") ? reply("302 Found", "Location: /here\r\n", "") : answer);

  CountingTest() throws IOException {}

  @Test
  void aCallKnowsHowManyRequestsLeftForIt() throws Exception {
    OpenClient api = rig.client(new OpenClient("api", server.url()), DAILY);
    RawServer gone = RawServer.silent();
    gone.close();
    OpenClient dead = new OpenClient("dead", gone.url());
    rig.tool("redirected", service("api"), (text, job) -> api.get("/moved"))
        .tool("outer", NOTHING, (text, job) -> List.of(api.get("/"), job.call("redirected", "{}")))
        .tool("unreachable", NOTHING, (text, job) -> dead.get("/"));
    List<Call> calls = List.of(rig.call("redirected"), rig.call("outer"), rig.call("unreachable"));

    until(() -> calls.stream().allMatch(Call::isDone));

    assertThat(calls).map(Call::requestsSent).containsExactly(2, 3, 0);
  }

  @Test
  void aCancelledCallKeepsItsCount() throws Exception {
    OpenClient api = rig.client(new OpenClient("api", server.url()), DAILY);
    rig.tool(
        "lingers",
        service("api"),
        (text, job) -> {
          api.get("/");
          Thread.sleep(ofDays(1));
          return "";
        });
    Call call = rig.call("lingers");
    until(() -> server.requests.size() == 1);

    call.cancel(true);

    assertThat(call.requestsSent()).isOne();
  }

  @Test
  void aCallKeepsItsCountWhenItGoesOnInAnotherJob() throws Exception {
    CountDownLatch joined = new CountDownLatch(1);
    OpenClient api = rig.client(new OpenClient("api", server.url()), Limit.rate(1, ofDays(1)));
    rig.cachedTool(
        "twice",
        NOTHING,
        ofDays(1),
        (text, job) -> {
          joined.await();
          return List.of(api.get("/"), api.get("/"));
        });
    Call hasty = rig.call("twice", "", CallOptions.DEFAULT.withMaxWait(ofSeconds(1)));
    Call patient = rig.call("twice");

    joined.countDown();

    assertThat(failureOf(hasty).getCode()).isEqualTo(ErrorCode.BUSY);
    until(() -> patient.waiting().filter(wait -> wait.expected().isPositive()).isPresent());
    assertThat(patient.requestsSent()).isOne();
    patient.cancel(true);
  }

  @Test
  void everyRealRequestCountsWhoeverSendsIt() throws Exception {
    OpenClient api = rig.client(new OpenClient("api", server.url()), DAILY);
    rig.tool(
            "thrice",
            service("api"),
            (text, job) -> List.of(api.get("/"), api.get("/"), api.get("/")))
        .tool("silent", service("api"), (text, job) -> "sends nothing")
        .tool("redirected", service("api"), (text, job) -> api.get("/moved"))
        .tool(
            "undeclared", NOTHING, (text, job) -> new OpenClient("stranger", server.url()).get("/"))
        .tool(
            "raw",
            PLACE,
            (text, job) ->
                job.getHttpClient()
                    .execute(new HttpGet(server.url()), HttpReply.reader())
                    .status());

    List.of("thrice", "silent", "redirected", "undeclared", "raw")
        .forEach(tool -> rig.call(tool).join());
    get("/");

    assertThat(server.requests).hasSize(8);
    assertThat(used("api")).isEqualTo(8);
    assertThat(rig.status("api").requests()).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource({"/v1, 0, 1", "/v1/x?q, 0, 1", "/v1?q, 0, 1", "/v10, 1, 0", "/, 1, 0"})
  void theLongestPathPrefixWinsAndATieCountsInAll(String path, int atRoot, int atV1)
      throws Exception {
    rig.client(new OpenClient("root", server.url()), DAILY);
    rig.client(new OpenClient("v1", server.url() + "/v1"), DAILY);
    rig.client(new OpenClient("twin", server.url().replace("http", "HTTP") + "/v1/"), DAILY);
    rig.platform();

    get(path);

    assertThat(List.of(used("root"), used("v1"), used("twin"))).containsExactly(atRoot, atV1, atV1);
  }

  @Test
  void aRequestThatNeverLeftIsRefunded() throws Exception {
    server.close();
    OpenClient api = rig.client(new OpenClient("api", server.url()), DAILY);

    failureOf(rig.tool("get", service("api"), (text, job) -> api.get("/")).call("get"));

    assertThat(used("api")).isZero();
  }

  @Test
  void jobsThatSendLateDoNotBunch() throws Exception {
    CountDownLatch send = new CountDownLatch(1);
    OpenClient api = rig.client(new OpenClient("api", server.url()), Limit.rate(1, ofSeconds(1)));
    rig.tool(
        "late",
        service("api"),
        (text, job) -> {
          send.await();
          return api.get("/");
        });
    List<Call> calls = List.of(rig.call("late"), rig.call("late"), rig.call("late"));
    clock.advance(ofSeconds(10));

    send.countDown();

    until(() -> rig.load().waiting() == 2 && rig.load().running() == 2);
    assertThat(server.requests).hasSize(1);
    calls.forEach(call -> call.cancel(true));
  }

  @Test
  void aRequestThatWaitedLongForItsConnectionTakesANewTurn() throws Exception {
    OpenClient api =
        rig.client(new OpenClient("api", server.url() + "/api"), Limit.rate(1, ofSeconds(1)));
    rig.set("http.pool-size", 1).tool("get", NOTHING, (text, job) -> api.get("/")).platform();
    HttpConnectionPools pools = HttpConnectionPools.getInstance();
    List<Call> calls;
    try (var held = pools.getClient().executeOpen(null, new HttpGet(server.url()), null)) {
      Call first = rig.call("get");
      until(() -> pools.getStats().getPending() == 1);
      clock.advance(ofSeconds(10));
      calls = List.of(first, rig.call("get"));
      until(() -> pools.getStats().getPending() == 2);
    }

    calls.getLast().get();
    until(() -> rig.load().waiting() == 1);
    assertThat(server.requests).hasSize(2);
    clock.advance(Duration.ofMillis(1020));
    calls.getFirst().get();
  }

  @Test
  void concurrencyCountsExchangesAndNotJobs() throws Exception {
    Semaphore answers = new Semaphore(0);
    CountDownLatch finish = new CountDownLatch(1);
    try (RawServer slow =
        RawServer.answering(
            head -> {
              answers.acquire();
              return OK;
            })) {
      OpenClient api = rig.client(new OpenClient("api", slow.url()), Limit.concurrency(2));
      rig.tool(
          "lingers",
          service("api"),
          (text, job) -> {
            api.get("/");
            finish.await();
            return "";
          });
      List<Call> calls = List.of(rig.call("lingers"), rig.call("lingers"), rig.call("lingers"));

      until(() -> slow.requests.size() == 2);
      assertThat(rig.load().waiting()).isOne();
      answers.release(3);
      until(() -> slow.requests.size() == 3);
      finish.countDown();
      calls.forEach(Call::join);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "429 | 7                             | 7000",
        "503 | 1.5                           | 1500",
        "429 | Sat, 02 Jan 2027 12:01:30 GMT | 90000",
        "429 | Saturday, 02-Jan-27 12:00:05 GMT | 5000",
        "429 | Sat, 02 Jan 2027 11:00:00 GMT | 500",
        "503 | soon                          | 500",
        "429 | -1                            | 500",
        "429 | NaN                           | 500",
        "429 | 99999999999999999999999999    | 500"
      })
  void aRefusalFailsTheJobAndPausesAndSlowsItsService(
      int status, String retryAfter, long pauseMillis) throws Exception {
    answer =
        reply(
            status + " No",
            "Date: Sat, 02 Jan 2027 12:00:00 GMT\r\nRetry-After: " + retryAfter + "\r\n",
            "");
    OpenClient api = rig.client(new OpenClient("api", server.url()), Limit.rate(10, ofSeconds(1)));
    rig.tool("get", service("api"), (text, job) -> api.get("/"));

    assertThat(failureOf(rig.call("get")))
        .isInstanceOf(status == 429 ? Http429Exception.class : Http503Exception.class);

    assertThat(main("api").pause()).isEqualTo(Duration.ofMillis(pauseMillis));
    assertThat(main("api").pace()).isEqualTo(5);
    assertThat(
            failureOf(rig.call("get", "", CallOptions.DEFAULT.withMaxWait(Duration.ZERO)))
                .getCode())
        .isEqualTo(ErrorCode.BUSY);
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aRefusalFromElsewhereSlowsWhatTheJobDeclaredAndOtherStatusesSlowNothing() throws Exception {
    rig.client(
        new OpenClient("declared", server.url() + "/declared"), Limit.rate(10, ofSeconds(1)));
    rig.tool("get", service("declared"), (text, job) -> get("/elsewhere"));

    answer = reply("500 Broken", "Retry-After: 9\r\n", "");
    rig.call("get").get();
    assertThat(main("declared").pause()).isZero();
    answer = reply("429 No", "Retry-After: 9\r\n", "");
    rig.call("get").get();
    assertThat(main("declared").pause()).isEqualTo(ofSeconds(9));
  }

  @Test
  void aClientOfAnyHostIsLimitedForEachHostApart() throws Exception {
    try (RawServer other = RawServer.answering(head -> OK)) {
      OpenClient web = rig.client(new OpenClient("web", ""), DAILY);
      rig.set("limits.web.rate", "1/h")
          .tool("fetch", service("web"), (url, job) -> web.send(new HttpGet(url), "/").status());
      CallOptions hasty = CallOptions.DEFAULT.withMaxWait(ofSeconds(1));

      rig.call("fetch", server.url(), hasty).get();
      rig.call("fetch", other.url(), hasty).get();

      assertThat(failureOf(rig.call("fetch", other.url(), hasty)))
          .hasMessageContainingAll("1/h", ":" + other.port());
    }
  }

  @Test
  void aReplySettlesTheChargeAndMayAnnounceARate() throws Exception {
    OpenClient model =
        new OpenClient("model", server.url()) {
          @Override
          protected List<Charge> charge(HttpRequest request) {
            return List.of(new Charge("tokens:small", 500));
          }

          @Override
          protected void settle(HttpReply reply, Quota quota) {
            quota.used(new Charge("tokens:small", Double.parseDouble(reply.body())));
            quota.announce(Limit.rate(9000, ofDays(1)).inBucket("tokens:small"));
          }
        };
    rig.client(model);
    rig.platform();

    for (String tokens : List.of("120.5", "700")) {
      answer = reply("200 OK", "", tokens);
      model.get("/");
    }

    assertThat(rig.status("model").buckets().getLast().rates())
        .map(rate -> rate.text() + " " + rate.used())
        .containsExactly("9000/day 820.5");
    assertThat(rig.platform().unitsUsed()).isEqualTo(Map.of("model", Map.of("tokens", 820.5)));
  }

  @Test
  void eachKeyOfTheOperatorsReplacesWhatThePluginDeclared() {
    rig.client(
        new OpenClient("api", server.url()), DAILY, Limit.concurrency(4), DAILY.inBucket("search"));
    rig.set("limits.api.rate", "1/100ms, 600 / min,50000/day")
        .set("limits.api.buckets.search.rate", "none");

    assertThat(rig.platform().limits().get("api"))
        .containsExactlyInAnyOrder("4 at once", "1/100ms", "600/min", "50000/day");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "rate | fast",
        "rate | 1,000/s",
        "rate | 0/s",
        "rate | 0.5/s",
        "rate | 1/0s",
        "rate | 1/999999999day",
        "rate | ''",
        "concurrency | 0"
      })
  void aLimitThatMakesNoSenseIsRefusedByName(String key, String value) {
    assertThatThrownBy(() -> rig.set("limits.api." + key, value).platform())
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("limits.api." + key);
  }

  @Test
  void aClientForAnyHostIsCountedThoughItWasMadeWithNew() throws Exception {
    rig.client(new OpenClient("web", ""), DAILY);
    rig.platform();

    new OpenClient("web", "").get(server.url());

    assertThat(rig.status("web").requests()).isOne();
  }

  private int get(String path) throws IOException {
    return HttpConnectionPools.getInstance()
        .getClient()
        .execute(new HttpGet(server.url() + path), HttpReply.reader())
        .status();
  }

  private BucketStatus main(String service) throws Exception {
    return rig.status(service).buckets().getFirst();
  }

  private int used(String service) throws Exception {
    return (int) main(service).rates().getFirst().used();
  }
}
