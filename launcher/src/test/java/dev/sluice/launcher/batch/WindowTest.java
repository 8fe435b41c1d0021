package dev.sluice.launcher.batch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WindowTest {
  private final Window window = new Window(96 << 20);

  @Test
  void narrowsAtOnceForLargeResultsAndWidensAgainAfterThem() {
    assertThat(window.size()).isEqualTo(8);
    window.answered(0);
    assertThat(window.size()).isEqualTo(192);
    window.answered(100_000);
    assertThat(window.size()).isEqualTo(34);
    window.answered(10_000_000);
    assertThat(window.size()).isOne();

    for (int row = 0; row < 200; row++) {
      window.answered(100);
    }
    assertThat(window.size()).isGreaterThan(190);
  }
}
