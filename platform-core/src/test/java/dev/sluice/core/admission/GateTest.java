package dev.sluice.core.admission;

import static dev.sluice.core.admission.Simulation.host;
import static dev.sluice.core.admission.Simulation.needs;
import static dev.sluice.core.admission.Simulation.weight;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Wait;
import dev.sluice.core.admission.Simulation.Task;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
  private static final CallOptions ANYONE = CallOptions.DEFAULT;
  private static final CallOptions AGENT = CallOptions.interactive("i");
  private static final CallOptions BATCH = CallOptions.batch("b");
  private static final long SECOND = 1_000_000;

  private final Simulation sim = new Simulation(100);

  @ParameterizedTest
  @CsvSource({
    "1, 100, false",
    "20, 1000, false",
    "20, 1000, true",
    "1000, 1000, false",
    "600, 60000, true"
  })
  void aSaturatedServiceIsUsedToWithinFivePercent(int limit, long windowMillis, boolean batch) {
    Service api = sim.service("api", Limit.rate(limit, ofMillis(windowMillis)));
    submit(limit * 21, batch ? BATCH : AGENT, needs(api));

    sim.clock.advance(ofMillis(windowMillis * 30));

    assertThat(sim.started.get(limit * 20).startedAt)
        .isBetween(20 * windowMillis * 1000, 21 * windowMillis * 1000);
  }

  @ParameterizedTest
  @CsvSource({"200, 200", "5, 15", "0, 100", "50, 500", "100, 3000"})
  void slowAndUnevenRepliesCostLittleOfTheAllowance(int quickestMillis, int slowestMillis) {
    Service api = sim.service("api", Limit.rate(20, ofSeconds(1)));
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      sim.submit(
          AGENT,
          needs(api),
          task ->
              task.exchange(random.nextInt(quickestMillis, slowestMillis + 1) * 1000L, pass -> {}));
    }

    sim.clock.advance(ofMinutes(1));

    assertThat(sim.started.get(980).startedAt).isLessThan((long) (49 * SECOND / 0.95));
  }

  @ParameterizedTest
  @CsvSource({"1, 5", "100, 40"})
  void requestsThatAreHeldUpOnTheWayStillKeepTheWindow(int workMillis, int oneInHowMany) {
    Service api = sim.service("api", Limit.rate(20, ofSeconds(1)));
    Random random = new Random(1);
    List<Long> arrivals = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      // The credit for a slow service builds up only once its usual latency is known.
      boolean heldUp = random.nextInt(oneInHowMany) == 0 && (workMillis == 1 || i > 400);
      long delay = heldUp ? random.nextInt(150_000) : 0;
      sim.submit(
          AGENT,
          needs(api),
          task -> {
            arrivals.add(sim.clock.now() + delay);
            task.exchange(delay + workMillis * 1000L, pass -> {});
          });
    }

    sim.clock.advance(ofMinutes(3));

    arrivals.sort(null);
    assertThat(IntStream.range(20, 2000))
        .allMatch(i -> arrivals.get(i) - arrivals.get(i - 20) >= SECOND);
  }

  @Test
  void interactiveCallsBurstAndBatchRowsAreSpread() {
    submit(30, AGENT, needs(sim.service("burst", Limit.rate(30, ofMinutes(1)))));
    List<Task> rows = submit(30, BATCH, needs(sim.service("even", Limit.rate(30, ofMinutes(1)))));

    sim.clock.advance(ofSeconds(5));

    assertThat(sim.started).hasSize(33);
    assertThat(rows.subList(0, 3))
        .map(row -> row.startedAt)
        .containsExactly(0L, 2 * SECOND, 4 * SECOND);
  }

  @Test
  void aSaturatedServiceDelaysNoJobThatDoesNotUseIt() {
    Service spent = sim.service("spent", Limit.rate(1, ofDays(1)));
    Service free = sim.service("free", Limit.rate(1, ofSeconds(1)));
    submit(1000, ANYONE, needs(spent));
    submit(1000, ANYONE, needs(spent, free));

    List<Task> others = submit(3, ANYONE, needs(free));
    sim.clock.advance(ofMillis(2100));

    assertThat(others).allMatch(task -> task.startedAt >= 0);
    assertThat(sim.load().placesHeld()).isZero();
  }

  @Test
  void callersTakeTurns() {
    Service api = sim.service("api", Limit.rate(1, ofSeconds(1)));
    submit(6, CallOptions.interactive("a"), needs(api));
    submit(2, CallOptions.interactive("b"), needs(api));
    submit(1, CallOptions.interactive("c"), needs(api));

    sim.clock.advance(ofMinutes(1));

    assertThat(order(sim)).isEqualTo("aabcabaaa");
  }

  @Test
  void interactiveCallsGoFirstAndBatchRowsKeepATenth() {
    Service api = sim.service("api", Limit.rate(1, ofSeconds(1)));
    submit(5, BATCH, needs(api));
    submit(20, AGENT, needs(api));

    sim.clock.advance(ofMinutes(1));

    assertThat(order(sim)).isEqualTo("b" + "iiiiiiiiib" + "iiiiiiiiib" + "iibb");
  }

  @Test
  void batchRowsForManyHostsKeepATenthInAllAndNotEach() {
    Simulation narrow = new Simulation(1);
    Service web = narrow.service("web");
    IntStream.range(0, 100).forEach(i -> narrow.submit(BATCH, host(web, i)));
    IntStream.range(0, 20).forEach(i -> narrow.submit(AGENT, host(web, 0)));

    narrow.clock.advance(ofSeconds(1));

    assertThat(order(narrow)).startsWith("b" + "iiiiiiiiib" + "iiiiiiiiib" + "iibb");
  }

  @Test
  void batchRowsKeepATenthOfTheRunningJobs() {
    Simulation capped = new Simulation(100, new AdmissionSettings(100_000, 1));
    Service rows = capped.service("rows");
    Service calls = capped.service("calls");
    IntStream.range(0, 5).forEach(i -> capped.submit(BATCH, needs(rows)));
    IntStream.range(0, 20).forEach(i -> capped.submit(AGENT, needs(calls)));

    capped.clock.advance(ofSeconds(1));

    assertThat(order(capped)).isEqualTo("b" + "iiiiiiiiib" + "iiiiiiiiib" + "iibb");
  }

  @Test
  void aLargeBatchRowIsNotStarvedBySmallInteractiveCalls() {
    Service api = sim.service("api", Limit.rate(60, ofMinutes(1)));
    submit(60, BATCH, needs(api));
    sim.clock.advance(ofMinutes(1));
    submit(1000, AGENT, needs(api));

    Task large = sim.submit(BATCH, weight(api, 50));
    sim.clock.advance(ofMinutes(3));

    assertThat(large.startedAt).isPositive();
  }

  @Test
  void aWaitBehindAnotherLanesQuestionIsNotBlamedOnThePool() {
    Simulation shared = new Simulation(100, new AdmissionSettings(100_000, 10_000), true);
    Service web = shared.service("web");
    shared.submit(ANYONE, host(web, 0));

    Task second = shared.submit(ANYONE, host(web, 1));

    assertThat(shared.gate.describe(second).map(Wait::reason)).contains("a turn at web");
  }

  @Test
  void aSharedStoreIsNotPesteredForSlotsThatThisProcessHolds() {
    Simulation shared = new Simulation(100, new AdmissionSettings(100_000, 10_000), true);
    Service api = shared.service("api", Limit.concurrency(1));
    shared.submit(ANYONE, needs(api), task -> task.exchange(9_500_000, pass -> {}));
    Task next = shared.submit(ANYONE, needs(api));

    shared.clock.advance(ofSeconds(10));

    assertThat(next.startedAt).isBetween(9_500_000L, 9_501_000L);
    assertThat(shared.questions).isLessThan(15);
  }

  @Test
  void aPauseIsHeardAtOnceByAJobThatWaitsForThePool() {
    Simulation narrow = new Simulation(1);
    Service web = narrow.service("web");
    Pass open = narrow.submit(ANYONE, host(web, 0), task -> {}).take();
    narrow.submit(ANYONE, host(web, 1));
    Task hasty = narrow.submit(ANYONE.withMaxWait(ofSeconds(10)), host(web, 0));

    open.throttled(Optional.of(ofMinutes(1)));

    assertThat(hasty.failure.getRetryAfter()).contains(ofMinutes(1));
  }

  @Test
  void batchRowsLeaveTheLastTenthOfALongWindowOnceItHasSeenAnInteractiveCall() {
    Service api = sim.service("api", Limit.rate(100, ofDays(1)));
    submit(1, AGENT, needs(api));
    submit(200, BATCH, needs(api));
    sim.clock.advance(ofHours(1));
    assertThat(sim.started).hasSize(90);

    submit(20, AGENT, needs(api));
    sim.clock.advance(ofSeconds(1));

    assertThat(order(sim)).hasSize(100).endsWith("b" + "i".repeat(10));
  }

  @Test
  void aLargeDemandIsNotStarvedBySmallOnes() {
    Service api = sim.service("api", Limit.rate(100, ofSeconds(1)));
    submit(5000, CallOptions.interactive("small"), weight(api, 1));

    Task large = sim.submit(CallOptions.interactive("large"), weight(api, 100));
    sim.clock.advance(ofSeconds(3));

    assertThat(large.startedAt).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "60, 60", "1, 60"})
  void aJobThatNeedsTwoSaturatedServicesIsNotStarved(int firstSeconds, int secondSeconds) {
    Service first = sim.service("first", Limit.rate(1, ofSeconds(firstSeconds)));
    Service second = sim.service("second", Limit.rate(1, ofSeconds(secondSeconds)));
    submit(1000, ANYONE, needs(first));
    sim.clock.advance(ofMillis(firstSeconds * 500L));
    submit(1000, ANYONE, needs(second));

    Task both = sim.submit(ANYONE, needs(first, second));
    sim.clock.advance(ofSeconds(5L * secondSeconds));

    assertThat(both.startedAt).isPositive();
  }

  @Test
  void aDemandThatCanNeverFitIsRefusedAtOnce() {
    Task task = sim.submit(ANYONE, weight(sim.service("api", Limit.rate(10, ofSeconds(1))), 10.5));

    assertThat(task.failure).hasMessageContainingAll("10.5", "10/s", "never");
  }

  @Test
  void aWaitThatTheRateProvesTooLongIsRefusedAtOnceWithTheExpectedWait() {
    Service api = sim.service("api", Limit.rate(1, ofSeconds(1)));
    submit(42, ANYONE, needs(api));

    Task hasty = sim.submit(ANYONE.withMaxWait(ofSeconds(5)), needs(api));
    Task patient = sim.submit(ANYONE.withMaxWait(ofSeconds(45)), needs(api));

    assertThat(hasty.failure.getCode()).isEqualTo(ErrorCode.BUSY);
    assertThat(hasty.failure.getRetryAfter().orElseThrow()).isBetween(ofSeconds(42), ofSeconds(43));
    assertThat(hasty.failure)
        .hasMessageContainingAll("within 5 s", "api's limit of 1/s", "41 ahead");
    sim.clock.advance(ofMinutes(1));
    assertThat(patient.startedAt).isPositive();
  }

  @Test
  void anyOtherWaitIsRefusedAtItsDeadline() {
    Service api = sim.service("api", Limit.concurrency(1));
    Task immediate =
        sim.submit(
            ANYONE.withMaxWait(Duration.ZERO),
            needs(api),
            task -> task.exchange(60 * SECOND, pass -> {}));
    Task waiting = sim.submit(ANYONE.withMaxWait(ofSeconds(5)), needs(api));

    sim.clock.advance(ofMillis(4999));
    assertThat(immediate.startedAt).isZero();
    assertThat(waiting.failure).isNull();
    sim.clock.advance(ofMillis(1));
    assertThat(waiting.failure.getCode()).isEqualTo(ErrorCode.BUSY);
  }

  @Test
  void aRequestThatIsNeverSentIsRefunded() {
    Service api = sim.service("api", Limit.rate(1, ofDays(1)), Limit.concurrency(1));
    Task idle = sim.submit(ANYONE, needs(api), task -> {});
    Task next = sim.submit(ANYONE, needs(api));
    assertThat(next.startedAt).isNegative();

    idle.holdings.close();

    assertThat(next.startedAt).isZero();
  }

  @Test
  void aJobThatIsSlowToSendDoesNotKeepTheServiceIdle() {
    Service api = sim.service("api", Limit.concurrency(1));
    Stream.generate(() -> sim.submit(ANYONE, needs(api), task -> {}))
        .limit(5)
        .forEach(task -> assertThat(task.failure).isNull());

    sim.clock.advance(ofMillis(700));

    assertThat(sim.started).hasSize(5);
  }

  @Test
  void aPermitThatMissedItsTimeCannotBeWritten() {
    Task task =
        sim.submit(ANYONE, needs(sim.service("api", Limit.rate(1, ofSeconds(1)))), started -> {});
    Pass pass = task.take();

    sim.clock.advance(ofSeconds(1));

    assertThat(pass.write()).isFalse();
  }

  @Test
  void aSlowConnectIsCountedWhenTheRequestLeaves() {
    Service api = sim.service("api", Limit.rate(1, ofSeconds(1)));
    Task slow = sim.submit(ANYONE, needs(api), task -> {});
    Pass pass = slow.take();
    Task next = sim.submit(ANYONE, needs(api));

    sim.clock.advance(ofMillis(400));
    assertThat(pass.write()).isTrue();
    pass.flushed();
    pass.end();
    sim.clock.advance(ofSeconds(2));

    assertThat(next.startedAt).isEqualTo(1_420_000);
  }

  private List<Task> submit(int count, CallOptions options, List<Need> needs) {
    return Stream.generate(() -> sim.submit(options, needs)).limit(count).toList();
  }

  private static String order(Simulation sim) {
    return sim.started.stream().map(task -> task.given.caller()).collect(joining());
  }
}
