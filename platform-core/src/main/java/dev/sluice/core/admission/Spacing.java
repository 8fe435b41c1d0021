package dev.sluice.core.admission;

import dev.sluice.spi.limit.Bucket.Window;
import java.util.List;

/**
 * How many units' time a spaced claim sets aside. A heavy one leaves most of that to the claims
 * after it, so that its gap does not idle another bucket that is the tighter one on average. The
 * gate's lock guards it.
 */
final class Spacing {
  private static final double DEFERRED_SHARE = 0.875;
  private static final double DEFERRALS_PER_WINDOW = 60;

  /** Units whose time was set aside and not used, or, below zero, used and not set aside yet. */
  private double credit;

  double unitsFor(double units, List<Window> windows) {
    double owed = Math.max(0, units - credit);
    double mostDeferred = windows.isEmpty() ? 0 : windows.getFirst().units() / DEFERRALS_PER_WINDOW;
    return owed - Math.clamp((owed - 1) * DEFERRED_SHARE, 0, mostDeferred);
  }

  void granted(double units, List<Window> windows) {
    credit += unitsFor(units, windows) - units;
  }

  /** Credits a refund, up to its own size or a second's worth, so that no burst builds up. */
  void refunded(double units, double unitsPerSecond) {
    credit = Math.min(credit + units, Math.max(units, unitsPerSecond));
  }
}
