package dev.sluice.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Load;
import dev.sluice.core.admission.Simulation.Task;
import dev.sluice.core.admission.Waiter.Stage;
import dev.sluice.spi.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random demands, delays, refusals, deadlines and cancellations, watched from the services' side.
 * After each step no lane may sleep through something that concerns it.
 */
class GatePropertyTest {
  private static final List<Stage> STAGES = List.of(Stage.values());

  private Random random;
  private Simulation sim;
  private Service web;
  private int places;
  private int running;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("gate.seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noCeilingIsExceededNoPermitIsLostOrDoubledAndTheQueueDrains(long seed) throws Exception {
    random = new Random(seed);
    places = 1 + random.nextInt(12);
    sim =
        new Simulation(
            places, new AdmissionSettings(60, 2 + random.nextInt(20)), random.nextBoolean());
    sim.afterStep = this::assertNoLaneOversleeps;
    List<Watched> services = IntStream.range(0, 3).mapToObj(i -> new Watched("s" + i)).toList();
    web =
        sim.service(
            "web",
            Limit.rate(2, Duration.ofSeconds(2)).inBucket("host"),
            Limit.concurrency(1).inBucket("host"));
    List<Task> tasks = new ArrayList<>();

    for (int i = 0; i < 200; i++) {
      tasks.add(submit(services.stream().filter(service -> random.nextInt(3) == 0).toList()));
      Task victim = tasks.get(random.nextInt(tasks.size()));
      if (random.nextInt(8) == 0 && sim.gate.withdraw(victim)) {
        victim.outcomes++;
      } else if (random.nextInt(20) == 0) {
        sim.gate.promote(victim, CallOptions.interactive("urgent"));
      }
      assertNoLaneOversleeps();
      sim.clock.advance(Duration.ofMillis(random.nextInt(60)));
    }
    sim.clock.advance(Duration.ofHours(12));

    assertThat(tasks).allMatch(task -> task.outcomes == 1);
    assertThat(sim.started.size()).isGreaterThan(50);
    assertThat(sim.load()).matches(Load::isIdle);
    for (Watched service : services) {
      var bucket = service.service.status().buckets().getFirst();
      assertThat(bucket.open()).isZero();
      assertThat(bucket.rates().getLast().used()).isEqualTo(service.arrivals.size());
    }
  }

  /** Judges each waiting lane afresh, which the gate does only for those that it has woken. */
  private void assertNoLaneOversleeps() {
    Referee referee = sim.gate.referee;
    long now = sim.clock.now();
    if (referee.agenda.nextAlarm() <= now) {
      return; // The gate's timer is due in this very microsecond.
    }
    for (Lane lane : referee.lanes.waiting()) {
      if (lane.reservesFor != null && !lane.queue.head(true).equals(lane.queue.head(false))) {
        continue; // Its head changes with the running cap, and it sits out the hold either way.
      }
      Stop stop = referee.stopOf(lane, now);
      assertThat(stop).as("what stops a sleeping lane").isNotNull();
      if (stop.hold() != null) {
        assertThat(stop.hold().stands(now)).as("%s stands", stop).isTrue();
        assertThat(stop.hold().notBefore()).isLessThanOrEqualTo(Math.max(now, lane.deadline));
      }
      long grace = sim.gate.store.isShared() ? Referee.DEADLINE_GRACE_MICROS : 0;
      assertThat(lane.deadline + grace).isGreaterThan(now);
      for (Meter meter : lane.key.meters()) {
        Hold own = lane.reservesFor;
        boolean reserves = own == null ? lane.asking : lane.reservesFrom(meter, own) <= now;
        assertThat(meter.contenders.reserving.contains(lane)).isEqualTo(reserves);
      }
    }
  }

  private Task submit(List<Watched> targets) {
    String caller = "c" + random.nextInt(3);
    CallOptions options =
        random.nextBoolean() ? CallOptions.batch(caller) : CallOptions.interactive(caller);
    int units = 1 + random.nextInt(2);
    List<Need> hosts = random.nextBoolean() ? Simulation.host(web, random.nextInt(12)) : List.of();
    List<Need> needs =
        Stream.concat(
                hosts.stream(),
                targets.stream()
                    .flatMap(target -> Simulation.weight(target.service, units).stream()))
            .toList();
    return sim.submit(
        random.nextInt(5) == 0
            ? options.withMaxWait(Duration.ofMillis(random.nextInt(5000)))
            : options,
        new Demand(random.nextInt(8) > 0, needs),
        random.nextInt(5) > 0 ? Stage.NEW : STAGES.get(random.nextInt(STAGES.size())),
        task -> run(task, targets, units));
  }

  private void later(long micros, Runnable step) {
    sim.clock.schedule(
        micros,
        () -> {
          step.run();
          assertNoLaneOversleeps();
        });
  }

  private void run(Task task, List<Watched> targets, int units) {
    running += task.demand.place() ? 1 : 0;
    assertThat(running).isLessThanOrEqualTo(places);
    if (random.nextInt(6) == 0) {
      later(random.nextInt(1_000_000), () -> end(task));
      return;
    }
    Pass pass = task.take();
    later(
        random.nextInt(4) == 0 ? random.nextInt(700_000) : 0,
        () -> {
          if (!pass.write()) {
            pass.end();
            end(task);
            return;
          }
          targets.forEach(target -> target.arrive(units));
          pass.flushed();
          later(random.nextInt(1 << random.nextInt(21)), () -> reply(task, targets, pass));
        });
  }

  private void reply(Task task, List<Watched> targets, Pass pass) {
    if (random.nextInt(25) == 0) {
      pass.throttled(Optional.of(Duration.ofMillis(random.nextInt(2000))));
    }
    targets.forEach(target -> target.open--);
    pass.end();
    pass.end();
    end(task);
  }

  /** Cancellation can race completion, so everything is given back twice. */
  private void end(Task task) {
    running -= task.demand.place() ? 1 : 0;
    task.holdings.close();
    task.holdings.close();
    if (!task.startsJob()) {
      // Only a job's own holdings give back a place, and this stood in for one of its waits.
      sim.gate.release(task.demand.place(), null);
    }
  }

  private final class Watched {
    final List<Limit.Rate> rates =
        List.of(
            Limit.rate(2 + random.nextInt(8), Duration.ofMillis(100 + random.nextInt(900))),
            Limit.rate(20 + random.nextInt(40), Duration.ofSeconds(5 + random.nextInt(100))),
            Limit.rate(1_000_000, Duration.ofDays(1)));
    final int concurrency = 1 + random.nextInt(5);
    final Service service;
    final List<Long> arrivals = new ArrayList<>();
    int open;

    Watched(String name) {
      service =
          sim.service(
              name, rates.get(0), rates.get(1), rates.get(2), Limit.concurrency(concurrency));
    }

    void arrive(int units) {
      long now = sim.clock.now();
      IntStream.range(0, units).forEach(unit -> arrivals.add(now));
      assertThat(++open).isLessThanOrEqualTo(concurrency);
      for (Limit.Rate rate : rates) {
        long from = now - rate.window().toMillis() * 1000;
        assertThat(arrivals.stream().filter(time -> time >= from).count())
            .isLessThanOrEqualTo(rate.units());
      }
    }
  }
}
