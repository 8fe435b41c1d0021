package dev.sluice.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Rig;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class MetersTest {
  @Test
  void aMeterThatIsBeingMadeIsNotMissedByAChangeOfLimits() throws Exception {
    Simulation sim = new Simulation(1);
    Meter meter = Simulation.needs(sim.service("api")).getFirst().meter();
    Semaphore made = new Semaphore(0);
    Meters meters =
        new Meters(
            sim.gate,
            bucket -> {
              made.acquireUninterruptibly();
              return meter;
            });
    Thread.ofPlatform().start(() -> meters.findOrCreate("host:a"));
    Rig.until(made::hasQueuedThreads);

    FutureTask<List<Meter>> all = new FutureTask<>(meters::all);
    Thread changing = Thread.ofPlatform().start(all);
    Rig.until(() -> all.isDone() || changing.getState() == Thread.State.BLOCKED);
    made.release();

    assertThat(all.get()).containsExactly(meter);
  }
}
