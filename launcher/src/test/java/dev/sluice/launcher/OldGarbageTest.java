package dev.sluice.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OldGarbageTest {
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseParallelGC", "-XX:+UseSerialGC"})
  void garbageThatOutlivesTheYoungGenerationDoesNotFillTheHeap(String collector) throws Exception {
    Process churn =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                collector,
                "-Xms32m",
                "-Xmn8m",
                "-Xmx1g",
                "-cp",
                "target/classes" + File.pathSeparator + "target/test-classes",
                Churn.class.getName())
            .start();

    assertThat(Long.parseLong(churn.inputReader().readLine())).isBetween(32L, 150L);
    assertThat(churn.waitFor()).isZero();
  }

  /** Keeps the last 16 of 400 MB, and prints the heap's largest size in MB. */
  static final class Churn {
    private Churn() {}

    public static void main(String[] args) {
      byte[][] recent = new byte[160][];
      long largest = 0;
      for (int i = 0; i < 4000; i++) {
        recent[i % recent.length] = new byte[100_000];
        OldGarbage.collectIfDoubled();
        largest = Math.max(largest, Runtime.getRuntime().totalMemory());
      }
      System.out.println(largest >> 20);
    }
  }
}
