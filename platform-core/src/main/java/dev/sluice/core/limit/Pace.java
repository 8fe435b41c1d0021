package dev.sluice.core.limit;

import java.util.OptionalLong;

/**
 * How far a bucket has been slowed by its service's refusals. It is not thread-safe.
 *
 * <p>An episode starts with a refusal and takes in the refusals of all requests granted before it.
 * It pauses the bucket, and cuts the pace to nine tenths of what the service lately accepted. The
 * pace then creeps up, so a real limit is met again only rarely, and once it is well past that
 * point it doubles quickly, so a stray refusal is soon forgotten.
 */
public final class Pace {
  private static final long SECOND = 1_000_000;
  private static final long FIRST_BACK_OFF = SECOND / 2;
  private static final long LONGEST_BACK_OFF = 30 * SECOND;
  private static final long LONGEST_SPAN = 60 * SECOND;

  private static final double CUT = 0.9;
  private static final double CREEP_PER_STEP = 0.01;
  private static final int CREEP_STEPS = 15;
  private static final int STEPS_PER_DOUBLING = 5;
  private static final int STEPS_TO_FORGET = 60;

  /**
   * Fewer accepted requests than this say little about the limit, so they at most halve the pace.
   */
  private static final int ENOUGH_REQUESTS = 10;

  /** Where nothing is declared, the requests a second that a first cut starts from. */
  private static final int ASSUMED_REQUESTS = 50;

  private volatile int episode;
  private int grantsInEpisode;
  private long pausedUntil;
  private long backOff;
  private long span = SECOND;
  private double requestUnits = 1;
  private double paceBefore;
  private double acceptedUnits;
  private boolean cutAgain;

  /** Returns the number of episodes so far. This alone may be read from any thread. */
  public int episode() {
    return episode;
  }

  public long pausedUntil() {
    return pausedUntil;
  }

  /** Returns how far back the service's accepted units are to be counted, for {@link #accept}. */
  public long span() {
    return span;
  }

  public void granted() {
    grantsInEpisode++;
  }

  /**
   * Starts an episode.
   *
   * @param declared the units a second that the limits allow, or infinity
   * @param units what the refused request cost
   */
  @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer at a time.
  public void beginEpisode(long now, OptionalLong retryAfter, double declared, double units) {
    double slowed = unitsPerSecond(now);
    boolean relapse = episode > 0 && now - pausedUntil < SECOND;
    requestUnits = Math.max(1, units);
    // A service that refuses the very first request after a pause is down, not slower.
    cutAgain = Double.isInfinite(slowed) || grantsInEpisode > 1;
    paceBefore = Math.min(slowed, declared);
    if (Double.isInfinite(paceBefore)) {
      paceBefore = ASSUMED_REQUESTS * requestUnits;
    }
    long enoughTime = (long) (ENOUGH_REQUESTS * requestUnits / paceBefore * SECOND);
    span = Math.clamp(Math.max(enoughTime, retryAfter.orElse(0)), SECOND, LONGEST_SPAN);
    backOff = relapse ? Math.min(backOff * 2, LONGEST_BACK_OFF) : FIRST_BACK_OFF;
    acceptedUnits = 0;
    grantsInEpisode = 0;
    episode++;
    pausedUntil = Math.max(pausedUntil, now + retryAfter.orElse(backOff));
  }

  /** Lengthens the pause, where a later refusal of the episode asks for that. */
  public void extendPause(long until) {
    pausedUntil = Math.max(pausedUntil, until);
  }

  /**
   * Adds the units logged in the span before the episode, or takes off those not accepted after
   * all.
   */
  public void accept(double units) {
    acceptedUnits += units;
  }

  /** Returns the units a second to keep to, or infinity where no cut is in force. */
  public double unitsPerSecond(long now) {
    if (episode == 0) {
      return Double.POSITIVE_INFINITY;
    }
    boolean measured = acceptedUnits >= ENOUGH_REQUESTS * requestUnits;
    double base = cutAgain ? cutPace(measured) : paceBefore;
    double step =
        measured ? span : Math.clamp(2 * requestUnits / base * SECOND, SECOND, LONGEST_SPAN);
    double steps = Math.max(0, now - pausedUntil) / step;
    if (steps >= STEPS_TO_FORGET) {
      return Double.POSITIVE_INFINITY;
    }
    double doublings = Math.max(0, steps - CREEP_STEPS) / STEPS_PER_DOUBLING;
    return base * (1 + CREEP_PER_STEP * steps) * Math.pow(2, doublings);
  }

  private double cutPace(boolean measured) {
    double accepted = CUT * acceptedUnits * SECOND / span;
    return measured ? accepted : Math.clamp(accepted, paceBefore / 2, paceBefore * CUT);
  }
}
