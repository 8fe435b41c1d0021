package dev.sluice.launcher.cli;

import dev.sluice.core.ServiceStatus;
import dev.sluice.core.ServiceStatus.BucketStatus;
import dev.sluice.core.ServiceStatus.RateStatus;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The services' limits and their use, as text and as JSON. */
record LimitsReport(List<ServiceStatus> services) {
  List<String> toLines(Clock clock) {
    List<String> lines = new ArrayList<>();
    for (ServiceStatus service : services) {
      List<String> rows =
          service.buckets().stream().flatMap(bucket -> rows(bucket, clock).stream()).toList();
      String origin = service.origin().equals("*") ? "any host" : service.origin();
      lines.add(service.name() + " at " + origin + (rows.isEmpty() ? ": no limits" : ""));
      lines.addAll(rows);
    }
    return lines;
  }

  ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode all = json.putArray("services");
    for (ServiceStatus service : services) {
      ObjectNode entry =
          all.addObject().put("name", service.name()).put("origin", service.origin());
      ArrayNode buckets = entry.putArray("buckets");
      service.buckets().forEach(bucket -> fill(buckets.addObject(), bucket));
    }
    return json;
  }

  private static List<String> rows(BucketStatus bucket, Clock clock) {
    List<String> rows = new ArrayList<>();
    for (RateStatus rate : bucket.rates()) {
      rows.add(use(rate.text(), rate.used(), rate.limit()));
    }
    if (bucket.concurrency() > 0) {
      rows.add(use(bucket.concurrency() + " at once", bucket.open(), bucket.concurrency()));
    }
    if (bucket.remaining() != null) {
      rows.add("the service reports " + units(bucket.remaining()) + " left");
    }
    if (bucket.pause().isPositive()) {
      rows.add("paused until " + Moment.after(bucket.pause(), clock));
    }
    String prefix = bucket.name().isEmpty() ? "  " : "  " + bucket.name() + ": ";
    return rows.stream().map(prefix::concat).toList();
  }

  private static String use(String limit, double used, long most) {
    return "%-12s %s used, %s left".formatted(limit, units(used), left(used, most));
  }

  private static void fill(ObjectNode json, BucketStatus bucket) {
    ArrayNode rates = json.put("name", bucket.name()).putArray("rates");
    for (RateStatus rate : bucket.rates()) {
      rates
          .addObject()
          .put("rate", rate.text())
          .put("limit", rate.limit())
          .put("windowMs", rate.window().toMillis())
          .put("used", units(rate.used()))
          .put("left", left(rate.used(), rate.limit()));
    }
    json.put(
            "concurrency", bucket.concurrency() == 0 ? null : Integer.valueOf(bucket.concurrency()))
        .put("open", bucket.open())
        .put("pauseMs", bucket.pause().toMillis())
        .put("reportedLeft", bucket.remaining());
  }

  /** A limit that was lowered may be more than used up. */
  private static BigDecimal left(double used, long most) {
    return units(Math.max(0, most - used));
  }

  /** Units are whole unless a service weighs its calls. */
  private static BigDecimal units(double amount) {
    return BigDecimal.valueOf(amount).setScale(amount % 1 == 0 ? 0 : 2, RoundingMode.HALF_UP);
  }
}
