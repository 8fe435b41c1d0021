package dev.sluice.core.job;

import static dev.sluice.core.Rig.NOTHING;
import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static dev.sluice.core.Rig.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.RawServer;
import dev.sluice.core.Rig;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.RateLimitedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.NullNode;

class DispatcherTest {
  @RegisterExtension final Rig rig = new Rig().set("http.pool-size", 1);

  private final Semaphore started = new Semaphore(0);
  private final CountDownLatch release = new CountDownLatch(1);

  /** Fails as a record in a closed package does. */
  static final class Hidden {
    @SuppressWarnings("DoNotCallSuggester") // Jackson calls it.
    public String getText() throws IllegalAccessException {
      throw new IllegalAccessException("class is not public");
    }
  }

  @Test
  void everyRefusalIsAFailedFuture() {
    rig.tool("echo", NOTHING, (text, job) -> text)
        .tool("orphan", Rig.service("absent"), (text, job) -> text)
        .tool(
            "broken",
            requirements -> {
              throw new AssertionError("in getRequirements");
            },
            (text, job) -> text);

    assertThat(failureOf(rig.call("eccho")).getCode()).isEqualTo(ErrorCode.NOT_FOUND);
    assertThat(failureOf(rig.platform().submit("echo", Map.of("text", 5))))
        .hasMessageContaining("text");
    assertThat(failureOf(rig.platform().submit("echo", "{broken")).getCode())
        .isEqualTo(ErrorCode.INVALID_INPUT);
    assertThat(failureOf(rig.platform().submit("echo", null)).getCode())
        .isEqualTo(ErrorCode.INVALID_INPUT);
    assertThat(failureOf(rig.call("orphan"))).hasMessageContaining("service absent");
    assertThat(failureOf(rig.call("broken")).getCode()).isEqualTo(ErrorCode.INTERNAL);
  }

  @Test
  void inputThatAModuleHidesSaysWhatToOpen() throws Exception {
    rig.tool("echo", NOTHING, (text, job) -> text);

    assertThat(failureOf(rig.platform().submit("echo", new Hidden())))
        .hasMessageContaining("to tools.jackson.databind");
  }

  @Test
  void aMissingClassComesWithItsRemedy() {
    rig.tool(
        "thin",
        NOTHING,
        (text, job) -> {
          throw (Error) new NoClassDefFoundError("a/B").initCause(new ClassNotFoundException());
        });

    assertThat(failureOf(rig.call("thin"))).hasMessageContainingAll("a/B", "shade");
  }

  @Test
  void aNullResultIsJsonsNull() throws Exception {
    assertThat(rig.tool("void", NOTHING, (text, job) -> null).call("void").get().isNull()).isTrue();
  }

  @Test
  void dependentStagesRunOnVirtualThreadsAndHoldNothingUp() throws Exception {
    CountDownLatch finish = new CountDownLatch(1);
    rig.tool("block", PLACE, (text, job) -> block()).tool("echo", PLACE, (text, job) -> text);
    Call first = rig.call("block");
    CompletableFuture<Thread> blocked =
        first.thenApply(
            result -> {
              until(() -> finish.getCount() == 0);
              return Thread.currentThread();
            });
    Call second = rig.call("echo", "next");

    release.countDown();

    // Waiting on the first call itself could run its stage on this thread.
    assertThat(second.get().stringValue()).isEqualTo("next");
    finish.countDown();
    assertThat(blocked.get().getName()).isEqualTo("sluice");
    assertThat(second.thenApply(result -> 1).thenApplyAsync(one -> Thread.currentThread()).get())
        .matches(Thread::isVirtual);
  }

  @Test
  void aWaitingJobThatIsCancelledNeverRuns() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block());
    Call running = rig.call("block");
    Call waiting = rig.call("block");

    waiting.cancel(true);
    release.countDown();
    running.get();

    assertThat(started.availablePermits()).isOne();
    assertThat(rig.load().waiting()).isZero();
  }

  @Test
  void givingUpOnTheFutureStopsTheJob() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block());
    Call call = rig.call("block");
    started.acquire();

    call.orTimeout(0, TimeUnit.SECONDS);

    until(() -> rig.load().isIdle());
  }

  @Test
  void stagesAfterACallersOwnTimeoutKeepOffTheJdksThreads() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block());
    Call call = rig.call("block");
    Call other = rig.call("block");
    CompletableFuture<?> derived = call.thenApply(result -> result);
    BlockingQueue<String> threads = new LinkedBlockingQueue<>();
    List.of(call, other, derived)
        .forEach(
            each -> each.whenComplete((r, e) -> threads.add(Thread.currentThread().getName())));

    derived.orTimeout(1, TimeUnit.MILLISECONDS);
    assertThat(threads.take()).isEqualTo("sluice");
    call.orTimeout(1, TimeUnit.MILLISECONDS);
    other.completeOnTimeout(NullNode.getInstance(), 1, TimeUnit.MILLISECONDS);

    assertThat(List.of(threads.take(), threads.take())).containsOnly("sluice");
    assertThatThrownBy(call::get).hasCauseInstanceOf(TimeoutException.class);
    assertThat(other.get().isNull()).isTrue();
  }

  @Test
  void nestedCallsWorkWithAPoolOfOneAndEndAtSixteenDeep() throws Exception {
    rig.set("admission.max-running", 2)
        .tool(
            "down",
            PLACE,
            (text, job) -> {
              int depth = Integer.parseInt(text);
              int below =
                  depth == 0
                      ? 0
                      : job.call("down", Map.of("text", String.valueOf(depth - 1))).intValue();
              return below + rig.load().placesHeld();
            });

    List<Call> calls = IntStream.range(0, 5).mapToObj(i -> rig.call("down", "16")).toList();

    assertThat(calls).map(call -> call.get().intValue()).containsOnly(17);
    assertThat(failureOf(rig.call("down", "17"))).hasMessageContaining("16 deep");
  }

  @Test
  void nestedCallsFromSeveralThreadsShareThePlace() throws Exception {
    rig.tool("echo", PLACE, (text, job) -> text)
        .tool(
            "fan",
            PLACE,
            (text, job) -> {
              try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                var calls =
                    IntStream.range(0, 50)
                        .mapToObj(i -> threads.submit(() -> job.call("echo", Map.of())))
                        .toList();
                for (var call : calls) {
                  call.get();
                }
                return calls.size();
              }
            });

    assertThat(rig.call("fan").get().intValue()).isEqualTo(50);
  }

  @Test
  void cancellingAJobCancelsWhatItCalled() throws Exception {
    rig.tool("block", PLACE, (text, job) -> block())
        .tool("outer", PLACE, (text, job) -> job.call("block", Map.of()));
    Call call = rig.call("outer");
    started.acquire();

    call.cancel(true);

    until(() -> rig.load().isIdle());
  }

  @Test
  void aJobWithAResponseOpenKeepsItsPlaceAndItsWaitIsBounded() throws Exception {
    FakeScheduler clock = rig.fakeClock();
    try (RawServer server = RawServer.answering(head -> RawServer.OK)) {
      rig.tool("inner", PLACE, (text, job) -> text)
          .tool(
              "outer",
              PLACE,
              (text, job) -> {
                try (ClassicHttpResponse open =
                    job.getHttpClient().executeOpen(null, new HttpGet(server.url()), null)) {
                  return job.call("inner", Map.of());
                }
              });
      Call call = rig.call("outer");
      until(() -> rig.load().waiting() == 1);
      assertThat(rig.load().placesHeld()).isOne();

      clock.advance(Duration.ofSeconds(30));

      assertThat(failureOf(call)).hasMessageContainingAll("30 s", "has a response open");
    }
  }

  @Test
  void aFullLaneRefusesAtOnceAndLeavesOtherLanesOpen() throws Exception {
    rig.set("admission.max-waiting", 2)
        .tool("block", PLACE, (text, job) -> block())
        .tool("echo", NOTHING, (text, job) -> text);
    List<Call> accepted = List.of(rig.call("block"), rig.call("block"), rig.call("block"));

    assertThat(failureOf(rig.call("block")))
        .hasMessageContaining("admission.max-waiting")
        .returns(ErrorCode.BUSY, failure -> failure.getCode());
    assertThat(rig.call("echo", "free").get().stringValue()).isEqualTo("free");
    release.countDown();
    accepted.forEach(Call::join);
  }

  @Test
  void oneLaneStartsAtMostHalfOfTheRunningJobs() throws Exception {
    rig.set("admission.max-running", 4)
        .tool("block", NOTHING, (text, job) -> block())
        .tool("echo", NOTHING, (text, job) -> text);
    List<Call> calls = IntStream.range(0, 5).mapToObj(i -> rig.call("block")).toList();

    assertThat(rig.load().running()).isEqualTo(2);
    assertThat(rig.call("echo", "free").get().stringValue()).isEqualTo("free");
    release.countDown();
    calls.forEach(Call::join);
  }

  @Test
  void progressAndTheStartReachTheCaller() throws Exception {
    List<Object> heard = new CopyOnWriteArrayList<>();
    rig.tool(
        "steps",
        NOTHING,
        (text, job) -> {
          job.reportProgress(1, 2, "half");
          return text;
        });

    rig.call(
            "steps",
            "",
            CallOptions.DEFAULT.withOnStart(() -> heard.add("start")).withProgress(heard::add))
        .get();

    assertThat(heard).containsExactly("start", new CallOptions.Progress(1, 2, "half"));
  }

  @Test
  void aFailureWhoseOwnMethodsThrowStillEndsItsJob() {
    rig.tool(
            "mute",
            PLACE,
            (text, job) -> {
              throw new IllegalStateException() {
                @Override
                public String getMessage() {
                  throw new AssertionError();
                }
              };
            })
        .tool(
            "unsure",
            PLACE,
            (text, job) -> {
              throw new LLMReadableCheckedException("Failed.") {
                @Override
                public boolean isRetryable() {
                  throw new AssertionError();
                }
              };
            });

    assertThat(failureOf(rig.call("mute"))).hasMessageContaining("cannot be read");
    assertThat(failureOf(rig.call("unsure"))).hasMessageContaining("cannot be read");
  }

  @Test
  void aPauseThatCannotBeMeantIsStillWrittenDown() {
    assertThat(new RateLimitedException("api", "/", Duration.ofSeconds(-5)))
        .hasMessageContaining("retry in 0 s");
    assertThat(
            new RateLimitedException("api", "/", Duration.ofSeconds(Long.MAX_VALUE))
                .toJson()
                .at("/error/retryAfterMs")
                .longValue())
        .isPositive();
  }

  private String block() throws InterruptedException {
    started.release();
    release.await();
    return "released";
  }
}
