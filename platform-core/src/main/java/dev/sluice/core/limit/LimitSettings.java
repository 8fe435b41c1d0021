package dev.sluice.core.limit;

import dev.sluice.core.config.Keys;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The section {@code [limits.<service>]}. Each key that is set replaces what the plugin declared.
 */
public record LimitSettings(
    Optional<List<String>> rate,
    Optional<Integer> concurrency,
    Optional<Map<String, ForBucket>> buckets) {

  /** The section of an operator who set nothing. */
  public static final LimitSettings NONE =
      new LimitSettings(Optional.empty(), Optional.empty(), Optional.empty());

  /**
   * Returns the limits in force.
   *
   * @throws IllegalArgumentException if a value is malformed; the message starts with its key
   */
  public List<Limit> over(List<Limit> declared) {
    List<Limit> limits = new ArrayList<>(declared);
    new ForBucket(rate, concurrency).replaceIn(limits, Charge.MAIN_BUCKET);
    buckets.orElse(Map.of()).forEach((name, bucket) -> bucket.replaceIn(limits, name));
    return limits;
  }

  /** The section {@code [limits.<service>.buckets.<name>]}. */
  public record ForBucket(Optional<List<String>> rate, Optional<Integer> concurrency) {
    private static final String NO_RATE = "none";

    private void replaceIn(List<Limit> limits, String bucket) {
      rate.ifPresent(
          texts -> replace(limits, bucket, "rate", Limit.Rate.class, () -> rates(texts)));
      concurrency.ifPresent(
          most ->
              replace(
                  limits,
                  bucket,
                  "concurrency",
                  Limit.Concurrency.class,
                  () -> List.of(Limit.concurrency(most))));
    }

    private static List<Limit.Rate> rates(List<String> texts) {
      // An empty variable must not lift a limit unnoticed.
      if (texts.isEmpty()) {
        throw new IllegalArgumentException("it is empty; write a rate like 20/s, or none");
      }
      return texts.equals(List.of(NO_RATE)) ? List.of() : texts.stream().map(Rates::parse).toList();
    }

    private static <T extends Limit> void replace(
        List<Limit> limits,
        String bucket,
        String key,
        Class<T> kind,
        Supplier<List<T>> replacements) {
      limits.removeIf(limit -> kind.isInstance(limit) && limit.bucket().equals(bucket));
      try {
        replacements.get().forEach(limit -> limits.add(limit.inBucket(bucket)));
      } catch (IllegalArgumentException e) {
        String section = bucket.isEmpty() ? "" : Keys.child("buckets", bucket);
        throw new IllegalArgumentException(
            Keys.child(section, key) + " cannot be used: " + e.getMessage(), e);
      }
    }
  }
}
