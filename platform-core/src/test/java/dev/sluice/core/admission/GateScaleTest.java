package dev.sluice.core.admission;

import static dev.sluice.core.admission.Simulation.host;
import static dev.sluice.core.admission.Simulation.needs;
import static dev.sluice.core.admission.Simulation.weight;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.core.admission.Simulation.Task;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The gate with many permits, hosts and callers, and with demands of very different sizes. */
class GateScaleTest {
  private static final CallOptions ANYONE = CallOptions.DEFAULT;

  @Test
  void permitsThatFallDueTogetherAreAllTakenBack() {
    Simulation sim = new Simulation(20_000, new AdmissionSettings(100_000, 40_000));
    Service api = sim.service("api", Limit.concurrency(20_000));
    for (int i = 0; i < 20_000; i++) {
      sim.submit(ANYONE, needs(api), task -> {});
    }

    sim.clock.advance(ofSeconds(1));

    assertThat(sim.started).hasSize(20_000);
    assertThat(sim.load().permits()).isZero();
  }

  @Test
  void aJobHearsOfAFreeSlotAfterItsHostWasSweptAsIdle() {
    Simulation sim = new Simulation(2);
    Service web = sim.service("web", Limit.concurrency(1).inBucket("host"));
    List<Need> early = host(web, 0);
    for (int i = 1; i < 5000; i++) {
      host(web, i);
    }
    sim.submit(ANYONE, host(web, 0));
    Task second = sim.submit(ANYONE, early);

    sim.clock.advance(ofSeconds(1));

    assertThat(second.startedAt).isEqualTo(1000);
  }

  @Test
  void aLargeDemandBehindSmallOnesIsNotRefusedAsIfTheyWereAllLarge() {
    Simulation sim = new Simulation(100);
    Service api = sim.service("api", Limit.rate(1000, ofMinutes(1)));
    sim.submit(ANYONE, weight(api, 1000));
    for (int i = 0; i < 50; i++) {
      sim.submit(ANYONE, weight(api, 1));
    }
    Task large = sim.submit(ANYONE.withMaxWait(ofMinutes(2)), weight(api, 500));

    sim.clock.advance(ofMinutes(2));

    assertThat(large.failure).isNull();
    assertThat(large.startedAt).isPositive();
  }

  @Test
  void aWaitBehindThousandsOfCallersIsStillRefusedAtOnce() {
    Simulation sim = new Simulation(100);
    Service api = sim.service("api", Limit.rate(1, ofSeconds(1)));
    for (int i = 0; i < 4000; i++) {
      sim.submit(CallOptions.interactive("c" + i / 2), needs(api));
    }

    Task late = sim.submit(CallOptions.interactive("c7").withMaxWait(ofMinutes(30)), needs(api));

    assertThat(late.failure.getCode()).isEqualTo(ErrorCode.BUSY);
  }

  @Test
  void aCostThatIsReportedBeforeTheReplyEndsCountsOnce() throws Exception {
    Simulation sim = new Simulation(1);
    Service api = sim.service("api", Limit.rate(1000, ofMinutes(1)));
    sim.submit(
        ANYONE,
        needs(api),
        task ->
            task.exchange(
                1000,
                pass -> {
                  pass.used(Charge.weight(100));
                  pass.used(Charge.weight(300));
                }));

    sim.clock.advance(ofSeconds(1));

    assertThat(api.status().buckets().getFirst().rates().getFirst().used()).isEqualTo(300);
  }
}
