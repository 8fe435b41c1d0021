package dev.sluice.core.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A granted demand, on its way into the {@link Holdings} that will give it back. */
public final class Grant {
  final Demand demand;
  final List<Permit> permits;

  /** The lane whose running jobs this grant counts in, if it starts one. */
  final @Nullable Lane startedIn;

  private final long waitLeft;

  Grant(Waiter waiter, Lane lane, List<Permit> permits, long now) {
    this.waitLeft = Math.max(0, waiter.deadline - now);
    this.demand = waiter.demand;
    this.permits = permits;
    this.startedIn = waiter.startsJob() ? lane : null;
  }

  /** Returns how much longer the caller would have waited, in microseconds. */
  public long waitLeft() {
    return waitLeft;
  }
}
