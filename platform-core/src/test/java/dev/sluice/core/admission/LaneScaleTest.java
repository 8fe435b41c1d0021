package dev.sluice.core.admission;

import static dev.sluice.core.admission.Simulation.host;
import static dev.sluice.core.admission.Simulation.needs;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.spi.Limit;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job costs a few looks at lanes, however many lanes are stopped and by whatever. */
class LaneScaleTest {
  private static final CallOptions ANYONE = CallOptions.DEFAULT;
  private static final CallOptions IMPATIENT = ANYONE.withMaxWait(ofHours(1));
  private static final CallOptions BATCH = CallOptions.batch("b");
  private static final int HOSTS = 1500;
  private static final int MOST_LOOKS_PER_JOB = 25;
  private static final Limit[] EACH_HOST = {
    Limit.rate(1, ofSeconds(1)).inBucket("host"), Limit.concurrency(1).inBucket("host")
  };

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({
    "4, 10000, false, false",
    "4, 10000, true, false",
    "4, 10000, true, true",
    "5000, 10000, true, false",
    "5000, 10000, false, true",
    "5000, 4, false, true"
  })
  void aCrawl(int places, int maxRunning, boolean impatient, boolean sharedStore) {
    Simulation sim =
        new Simulation(places, new AdmissionSettings(100_000, maxRunning), sharedStore);
    Service web = sim.service("web", EACH_HOST);
    for (int job = 0; job < 2 * HOSTS; job++) {
      submit(sim, impatient ? IMPATIENT : ANYONE, host(web, job % HOSTS));
    }

    assertFewLooks(sim, 2 * HOSTS);
  }

  @ParameterizedTest
  @CsvSource({"false", "true"})
  void aCrawlThatThePoolAndTwoServicesStopInTurn(boolean sharedStore) {
    Simulation sim = new Simulation(3, new AdmissionSettings(100_000, 10_000), sharedStore);
    Service web = sim.service("web", EACH_HOST);
    List<Need> others =
        needs(
            sim.service("first", Limit.rate(4, ofMillis(20))),
            sim.service("second", Limit.rate(7, ofMillis(35))));
    for (int job = 0; job < 2 * HOSTS; job++) {
      List<Need> needs = Stream.concat(host(web, job / 2).stream(), others.stream()).toList();
      submit(sim, job % 2 == 0 ? IMPATIENT : BATCH, needs);
    }

    assertFewLooks(sim, 2 * HOSTS);
  }

  @Test
  void impatientHostsBesideBatchRowsThatWaitForTomorrow() {
    Simulation sim = new Simulation(4);
    Service web = sim.service("web", Limit.rate(20_000, ofDays(1)));
    submit(sim, ANYONE, Simulation.weight(web, 18_000));
    submit(sim, BATCH, needs(web));
    submit(sim, BATCH, host(web, 0));
    for (int job = 0; job < HOSTS; job++) {
      submit(sim, IMPATIENT, host(web, job));
    }

    assertFewLooks(sim, HOSTS + 1);
  }

  @Test
  void aFreeServiceBesideSaturatedOnes() {
    Simulation sim = new Simulation(4);
    for (int i = 0; i < 200; i++) {
      Service spent = sim.service("spent" + i, Limit.rate(1, ofDays(1)));
      submit(sim, ANYONE, needs(spent));
      submit(sim, i % 2 == 0 ? ANYONE : BATCH, needs(spent));
    }
    Service free = sim.service("free");
    for (int job = 0; job < 1000; job++) {
      submit(sim, ANYONE, needs(free));
    }

    assertFewLooks(sim, 1200);
  }

  private void submit(Simulation sim, CallOptions options, List<Need> needs) {
    sim.submit(options, needs, task -> task.exchange(random.nextInt(25_000), pass -> {}));
  }

  private static void assertFewLooks(Simulation sim, int jobs) {
    sim.clock.advance(ofHours(1));

    assertThat(sim.started.size()).isEqualTo(jobs);
    assertThat(sim.gate.referee.looks / jobs).isLessThan(MOST_LOOKS_PER_JOB);
  }
}
