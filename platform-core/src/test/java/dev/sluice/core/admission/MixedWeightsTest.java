package dev.sluice.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixedWeightsTest {
  /** Every tenth row is heavy, and a row takes 100 tokens on average. */
  @ParameterizedTest
  @CsvSource({"600, 120000", "1200, 60000"})
  void batchIsSpreadAtThePaceOfTheTighterLimit(int requests, int tokens) {
    Simulation simulation = new Simulation(10);
    Duration minute = Duration.ofMinutes(1);
    Service service =
        simulation.service(
            "model", Limit.rate(requests, minute), Limit.rate(tokens, minute).inBucket("tokens"));
    for (int row = 0; row < 1000; row++) {
      Charge charge = new Charge("tokens", row % 10 == 0 ? 910 : 10);
      simulation.submit(CallOptions.batch("rows"), service.needs(List.of(charge)));
    }

    simulation.clock.advance(minute.dividedBy(2));

    assertThat(simulation.started).hasSizeBetween(290, 312);
  }

  @Test
  void aReportOfWhatIsLeftDoesNotCancelTheTimeThatARefundGaveBack() {
    assertThat(rowsStartedInTenMinutes(true)).isEqualTo(rowsStartedInTenMinutes(false));
  }

  /** Each row is estimated at many seconds' worth of tokens, and uses a tenth of that. */
  private static int rowsStartedInTenMinutes(boolean reportsRemaining) {
    Simulation simulation = new Simulation(10);
    Service service = simulation.service("model", Limit.rate(6000, Duration.ofMinutes(1)));
    for (int row = 0; row < 1000; row++) {
      simulation.submit(
          CallOptions.batch("rows"),
          Simulation.weight(service, 1000),
          task ->
              task.exchange(
                  1000,
                  pass -> {
                    pass.used(Charge.weight(100));
                    if (reportsRemaining) {
                      pass.remaining(Charge.MAIN_BUCKET, 1e9, Duration.ofDays(1));
                    }
                  }));
    }
    simulation.clock.advance(Duration.ofMinutes(10));
    return simulation.started.size();
  }
}
