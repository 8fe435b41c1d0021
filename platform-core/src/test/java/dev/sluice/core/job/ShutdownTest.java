package dev.sluice.core.job;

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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Draining and closing answer every caller. */
class ShutdownTest {
  @RegisterExtension final Rig rig = new Rig().set("http.pool-size", 1);

  private final Semaphore started = new Semaphore(0);
  private final CountDownLatch release = new CountDownLatch(1);

  @Test
  void drainingAnswersTheWaitingAndLetsTheRunningFinish() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block());
    Call running = rig.call("block");
    Call waiting = rig.call("block");

    assertThat(rig.platform().drain(Duration.ZERO)).isFalse();
    assertThat(failureOf(waiting).getCode()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(failureOf(rig.call("block")).getCode()).isEqualTo(ErrorCode.CANCELLED);
    release.countDown();
    assertThat(rig.platform().drain(Duration.ofMinutes(1))).isTrue();
    assertThat(running.get().stringValue()).isEqualTo("released");
  }

  @Test
  void everyThreadThatDrainsHearsOfTheLastJobsEnd() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block()).call("block");
    started.acquire();
    Runnable drain = () -> rig.platform().drain(Duration.ofDays(1));
    List<Thread> draining =
        List.of(Thread.startVirtualThread(drain), Thread.startVirtualThread(drain));
    until(() -> draining.stream().allMatch(each -> each.getState() == Thread.State.TIMED_WAITING));

    release.countDown();

    until(() -> draining.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void closingCompletesEveryFutureBeforeItReturns() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block());
    List<CompletableFuture<JsonNode>> calls =
        IntStream.range(0, 100).mapToObj(i -> rig.platform().submit("block", Map.of())).toList();
    started.acquire();

    rig.platform().close();

    assertThat(calls)
        .allMatch(CompletableFuture::isDone)
        .map(call -> failureOf(call).getCode())
        .containsOnly(ErrorCode.CANCELLED);
    assertThat(failureOf(rig.call("block"))).hasMessageContaining("closed");
  }

  @Test
  void closingAnswersThoseWhoWaitThoughNothingRunsAndTheirStagesBlock() throws Exception {
    try (RawServer server = RawServer.answering(head -> RawServer.OK)) {
      OpenClient api =
          rig.client(new OpenClient("api", server.url()), Limit.rate(1, Duration.ofDays(1)));
      rig.tool("get", Rig.service("api"), (text, job) -> api.get("/")).call("get").get();
      Semaphore stages = new Semaphore(0);
      List<Call> calls = IntStream.range(0, 5000).mapToObj(i -> rig.call("get")).toList();
      calls.forEach(
          call -> call.whenComplete((result, failure) -> stages.acquireUninterruptibly()));

      rig.platform().close();

      assertThat(calls.reversed()).allMatch(Call::isDone);
      stages.release(calls.size());
    }
  }

  private String block() throws InterruptedException {
    started.release();
    release.await();
    return "released";
  }
}
