package dev.sluice.plugin.geocoder;

import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.Tool;
import java.time.Duration;

/** What both tools have in common: one read-only request, whose answer seldom changes. */
abstract class PlaceLookup<I> implements Tool<I, Place> {
  final GeocoderClient client;
  private final String summary;

  PlaceLookup(GeocoderClient client, String summary) {
    this.client = client;
    this.summary = summary;
  }

  @Override
  public String getDescription() {
    return client.usesPublicServer() ? summary + " " + PublicServer.RULES_FOR_CALLERS : summary;
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public Duration getCacheDuration() {
    return Duration.ofDays(1);
  }

  @Override
  public JobRequirements getRequirements() {
    return client.newRequirements();
  }
}
