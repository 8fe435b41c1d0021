package dev.sluice.core.job;

import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static dev.sluice.core.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Call;
import dev.sluice.core.OpenClient;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job's timeout counts, and what it ends. */
class TimeoutsTest {
  @RegisterExtension final Rig rig = new Rig().set("http.pool-size", 1);

  private final Semaphore started = new Semaphore(0);
  private final CountDownLatch release = new CountDownLatch(1);

  @ParameterizedTest
  @ValueSource(ints = {300, 1000, 1001, 60_000})
  void aTimeoutComesOnTimeWhateverItsLength(int millis) throws Exception {
    FakeScheduler clock = rig.fakeClock();
    rig.tool(
        "block",
        requirements -> requirements.setTimeout(Duration.ofMillis(millis)),
        (text, job) -> block());
    Call first = rig.call("block");
    started.acquire();
    clock.advance(Duration.ofMillis(100));
    Call second = rig.call("block");
    started.acquire();

    clock.advance(Duration.ofMillis(millis - 100));
    assertThat(failureOf(first).getCode()).isEqualTo(ErrorCode.TIMEOUT);
    assertThat(second).isNotDone();
    clock.advance(Duration.ofMillis(100));
    assertThat(failureOf(second).getCode()).isEqualTo(ErrorCode.TIMEOUT);
  }

  @Test
  void aTimeoutComesThoughToolsKeepEveryProcessorBusy() throws Exception {
    rig.tool(
        "spin",
        requirements -> requirements.setTimeout(Duration.ofMillis(300)),
        (text, job) -> {
          while (!Thread.currentThread().isInterrupted() && release.getCount() > 0) {
            Thread.onSpinWait();
          }
          return "";
        });
    int carriers = Runtime.getRuntime().availableProcessors();
    List<Call> calls = IntStream.range(0, carriers).mapToObj(i -> rig.call("spin")).toList();

    try {
      until(() -> calls.stream().allMatch(Call::isDone));
    } finally {
      release.countDown();
    }

    assertThat(calls).map(call -> failureOf(call).getCode()).containsOnly(ErrorCode.TIMEOUT);
  }

  @Test
  void aToolThatIgnoresItsTimeoutLosesItsPlaceAnyway() throws Exception {
    FakeScheduler clock = rig.fakeClock();
    Semaphore stubborn = new Semaphore(0);
    rig.tool(
        "deaf",
        PLACE.andThen(requirements -> requirements.setTimeout(Duration.ofSeconds(5))),
        (text, job) -> {
          started.release();
          stubborn.acquireUninterruptibly();
          return "late";
        });
    Call call = rig.call("deaf");
    started.acquire();

    clock.advance(Duration.ofSeconds(5));
    until(
        () -> {
          clock.advance(Duration.ofSeconds(1));
          return call.isDone();
        });

    assertThat(failureOf(call)).hasMessageContaining("timeout of 5 s");
    assertThat(rig.load().isIdle()).isTrue();
    stubborn.release();
  }

  @Test
  void aTimeoutCountsNoWaitNeitherTheJobsOwnNorThatOfANestedCall() throws Exception {
    FakeScheduler clock = rig.fakeClock();
    try (RawServer server = RawServer.answering(head -> RawServer.OK)) {
      OpenClient api =
          rig.client(new OpenClient("api", server.url()), Limit.rate(1, Duration.ofMinutes(1)));
      rig.tool("inner", Rig.service("api"), (text, job) -> api.get("/"))
          .tool(
              "outer",
              PLACE.andThen(requirements -> requirements.setTimeout(Duration.ofSeconds(5))),
              (text, job) -> List.of(api.get("/"), api.get("/"), job.call("inner", Map.of())));
      Call call = rig.call("outer");

      for (int sent = 1; sent <= 2; sent++) {
        int expected = sent;
        until(
            () ->
                server.requests.size() == expected
                    && call.waiting().filter(wait -> wait.expected().isPositive()).isPresent());
        clock.advance(Duration.ofSeconds(61));
      }

      assertThat(call.get()).hasSize(3);
    }
  }

  private String block() throws InterruptedException {
    started.release();
    release.await();
    return "released";
  }
}
