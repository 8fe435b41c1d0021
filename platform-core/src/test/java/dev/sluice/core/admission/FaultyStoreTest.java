package dev.sluice.core.admission;

import static dev.sluice.core.admission.Simulation.needs;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.CallOptions;
import dev.sluice.core.admission.Simulation.Task;
import dev.sluice.core.limit.MemoryStore;
import dev.sluice.core.limit.file.FileStore;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.LimitStoreException;
import dev.sluice.spi.limit.LimitStore;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store may be a plugin's, and nothing that it throws may strand a job. */
class FaultyStoreTest {
  private final Simulation sim = new Simulation(1);
  private final Service api = sim.service("api", Limit.rate(10, ofSeconds(1)));

  @Test
  void anErrorInPlaceOfAVerdictFailsTheJob() {
    failIn("tryAcquire");
    Task task = sim.submit(CallOptions.DEFAULT, needs(api));

    sim.clock.advance(ofSeconds(3));

    assertThat(task.failure).isInstanceOf(LimitStoreException.class);
    assertThat(sim.load().isIdle()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"amend", "pause", "usage"})
  void anErrorAfterTheGrantLosesNothing(String method) {
    failIn(method);
    sim.submit(
        CallOptions.DEFAULT,
        needs(api),
        task -> task.exchange(1000, pass -> pass.throttled(Optional.empty())));

    sim.clock.advance(ofSeconds(1));

    assertThat(sim.started).hasSize(1);
    assertThat(sim.load().isIdle()).isTrue();
  }

  @Test
  void aDamagedFileIsReportedWithoutAWait(@TempDir Path dir) throws Exception {
    Files.writeString(dir.resolve("limits.journal"), "junk");
    try (LimitStore damaged = FileStore.open(dir)) {
      sim.gate.useStore(damaged);
      Task task = sim.submit(CallOptions.DEFAULT, needs(api));

      sim.clock.advance(Duration.ofMillis(1));

      assertThat(task.failure).hasMessageContaining("damaged");
    }
  }

  private void failIn(String name) {
    LimitStore real = new MemoryStore(sim.clock::now);
    sim.gate.useStore(
        (LimitStore)
            Proxy.newProxyInstance(
                LimitStore.class.getClassLoader(),
                new Class<?>[] {LimitStore.class},
                (proxy, method, arguments) -> {
                  if (method.getName().equals(name)) {
                    throw new AssertionError("in " + name);
                  }
                  return method.invoke(real, arguments);
                }));
  }
}
