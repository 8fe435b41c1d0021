package dev.sluice.core.admission;

import dev.sluice.spi.limit.Verdict.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A refusal that still stands.
 *
 * @param reason null where the store could not be asked
 * @param notBefore the earliest time at which the demand can be granted
 * @param retryAt when to ask again, unless the meter changes first
 * @param version the meter's, before the question
 */
record Hold(Meter meter, @Nullable Reason reason, long notBefore, long retryAt, long version) {
  /** Returns the longest hold on the needs that is known without asking the store, if any. */
  static @Nullable Hold on(List<Need> needs, long now) {
    Hold longest = null;
    for (Need need : needs) {
      longest = longer(longest, need.meter().hold(now), now);
    }
    return longest;
  }

  /** Returns the first, unless the second proves a longer wait. */
  static @Nullable Hold longer(@Nullable Hold first, @Nullable Hold second, long now) {
    return first == null || (second != null && second.notBefore > Math.max(now, first.notBefore))
        ? second
        : first;
  }

  boolean stands(long now) {
    return now < retryAt && !meter.changedSince(this);
  }
}
