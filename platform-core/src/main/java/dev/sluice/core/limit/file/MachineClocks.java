package dev.sluice.core.limit.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;

/** The clocks that all the processes of a machine share, in microseconds. Tests override them. */
class MachineClocks {
  /**
   * The time since the machine started, sleep included.
   *
   * @param boot tells one start from another
   */
  record Uptime(long boot, long micros) {
    static final Uptime UNKNOWN = new Uptime(0, 0);
  }

  /** Reads the time of day, which can be set to anything at any moment. */
  long wall() {
    return System.currentTimeMillis() * 1000;
  }

  /** Reads the clock that nobody sets. It may stop during sleep, and starts anew at each boot. */
  long steady() {
    return System.nanoTime() / 1000;
  }

  /** Reads the uptime, which is slow to get, coarse, and known on Linux alone. */
  Uptime uptime() {
    try {
      return new Uptime(
          UUID.fromString(firstWord("/proc/sys/kernel/random/boot_id")).getLeastSignificantBits(),
          Math.round(Double.parseDouble(firstWord("/proc/uptime")) * 1e6));
    } catch (IOException | IllegalArgumentException e) {
      return Uptime.UNKNOWN;
    }
  }

  private static String firstWord(String file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), US_ASCII).strip().split(" ", 2)[0];
    }
  }
}
