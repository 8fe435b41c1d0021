package dev.sluice.launcher.serve.call;

import java.util.function.BooleanSupplier;

/** Runs the loops that the whole server depends on, each on a thread of its own. */
public final class Rounds {
  private Rounds() {}

  public static Thread repeatUntil(BooleanSupplier done, String threadName, Runnable round) {
    return Thread.ofPlatform().name(threadName).daemon().start(() -> repeat(done, round));
  }

  private static void repeat(BooleanSupplier done, Runnable round) {
    while (!done.getAsBoolean()) {
      try {
        round.run();
      } catch (OutOfMemoryError ignored) {
        // This strikes any thread while large calls fill the heap. They fail too, and free it.
      }
    }
  }
}
