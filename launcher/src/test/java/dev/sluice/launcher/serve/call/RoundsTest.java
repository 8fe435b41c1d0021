package dev.sluice.launcher.serve.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoundsTest {
  @Test
  void goesOnAfterTheHeapWasFull() throws InterruptedException {
    AtomicInteger rounds = new AtomicInteger();
    Runnable round =
        () -> {
          rounds.incrementAndGet();
          throw new OutOfMemoryError("Java heap space");
        };

    Rounds.repeatUntil(() -> rounds.get() == 3, "rounds", round).join();

    assertThat(rounds).hasValue(3);
  }
}
