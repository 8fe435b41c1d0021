package dev.sluice.core.pool;

import dev.sluice.core.admission.Gate;
import dev.sluice.core.admission.Need;
import dev.sluice.core.admission.Service;
import dev.sluice.core.limit.ServiceLimits;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.host.Origin;
import dev.sluice.spi.host.ServiceDescription;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.hc.core5.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/**
 * Knows which services a request counts against: those on its origin with the longest matching
 * path, whoever sends it. Readers see one whole snapshot, which is replaced when the plugins
 * change.
 */
public final class ServiceDirectory {
  private static final String ANY_ORIGIN = "*";

  /** A client as a plugin added it. */
  public record Registration(String plugin, ServiceDescription description, List<Limit> limits) {}

  private final Gate gate;
  private final Map<List<String>, Service> everRegistered = new HashMap<>();
  private volatile Snapshot snapshot = new Snapshot(Map.of(), Map.of(), List.of());

  ServiceDirectory(Gate gate) {
    this.gate = gate;
  }

  /** Throws {@code IllegalArgumentException} unless the client can be registered. */
  public static void check(ServiceDescription description) {
    if (Objects.requireNonNullElse(description.name(), "").isBlank()) {
      throw new IllegalArgumentException("a client's getServiceName() must return a name");
    }
    baseOf(description);
  }

  /**
   * Replaces all registrations. A service that several plugins add is held to the limits of each.
   *
   * @param inForce turns a service's name and declared limits into those that the operator wants
   */
  public synchronized void replace(
      List<Registration> registrations, BiFunction<String, List<Limit>, List<Limit>> inForce) {
    Map<Service, List<Limit>> declared = new LinkedHashMap<>();
    Snapshot next = new Snapshot(new HashMap<>(), new HashMap<>(), new ArrayList<>());
    for (Registration registration : registrations) {
      Route route = route(registration);
      declared
          .computeIfAbsent(route.service(), unused -> new ArrayList<>())
          .addAll(registration.limits());
      next.byName().computeIfAbsent(route.service().name(), unused -> new ArrayList<>()).add(route);
      if (route.origin() != null) {
        next.byOrigin().computeIfAbsent(route.origin(), unused -> new ArrayList<>()).add(route);
      }
    }
    next.byOrigin()
        .values()
        .forEach(routes -> routes.sort(Comparator.comparingInt(route -> -route.prefix().length())));
    declared.forEach(
        (service, limits) -> {
          ServiceLimits effective = new ServiceLimits(inForce.apply(service.name(), limits));
          service.setLimits(
              service.origin().equals(ANY_ORIGIN) ? effective.forEachHost() : effective);
          next.services().add(service);
        });
    snapshot = next;
  }

  public List<Service> all() {
    return snapshot.services();
  }

  /** Returns the service of that name, preferring the plugin's own, or null if there is none. */
  public @Nullable Service named(String name, String plugin) {
    List<Route> routes = snapshot.byName().getOrDefault(name, List.of());
    for (Route route : routes) {
      if (route.plugin().equals(plugin)) {
        return route.service();
      }
    }
    return routes.isEmpty() ? null : routes.getFirst().service();
  }

  /**
   * Returns what the request takes from every service that it counts against.
   *
   * @param from the name of the service whose client sends it, if one does
   */
  List<Need> needs(HttpRequest request, Origin origin, @Nullable String from) {
    List<Route> routes = routes(request, origin, from);
    if (routes.size() == 1) {
      return routes.getFirst().needs(request, origin);
    }
    return Need.merged(
        routes.stream().flatMap(route -> route.needs(request, origin).stream()).toList(),
        Math::max);
  }

  /** Returns the name to give in a failure: the service's, else the host's. */
  String nameOf(HttpRequest request, Origin origin) {
    List<Route> routes = routes(request, origin, null);
    return routes.isEmpty() ? origin.host() : routes.getFirst().service().name();
  }

  private List<Route> routes(HttpRequest request, Origin origin, @Nullable String from) {
    Snapshot current = snapshot;
    List<Route> matches = new ArrayList<>(1);
    String path = Objects.requireNonNullElse(request.getPath(), "/");
    // The longest prefixes come first.
    for (Route route : current.byOrigin().getOrDefault(origin, List.of())) {
      boolean asLong =
          matches.isEmpty() || matches.getFirst().prefix().length() == route.prefix().length();
      if (asLong && route.covers(path)) {
        matches.add(route);
      }
    }
    // By name, since a client may have been made with new, or belong to a replaced plugin.
    List<Route> named = from == null ? List.of() : current.byName().getOrDefault(from, List.of());
    for (Route own : named) {
      if (own.origin() == null || (matches.isEmpty() && origin.equals(own.origin()))) {
        matches.add(own);
      }
    }
    return matches;
  }

  private Route route(Registration registration) {
    ServiceDescription description = registration.description();
    URI base = baseOf(description);
    Origin origin = base == null ? null : Origin.of(base);
    String where = origin == null ? ANY_ORIGIN : origin.toString();
    Service service =
        everRegistered.computeIfAbsent(
            List.of(description.name(), where),
            unused -> new Service(gate, description.name(), where));
    String prefix = base == null ? "" : base.getRawPath().replaceFirst("/+$", "");
    return new Route(registration.plugin(), service, origin, prefix, description);
  }

  /** Returns the base URL, or null for a client that calls any host. */
  private static @Nullable URI baseOf(ServiceDescription description) {
    // A plugin may return null, which is refused below like any other text that is no URL.
    String text = String.valueOf(description.baseUrl());
    if (text.isEmpty()) {
      return null;
    }
    String problem = "the base URL of " + description.name() + " must be like https://host/path";
    try {
      URI base = new URI(text);
      if (base.isAbsolute() && Origin.of(base).isHttp()) {
        return base;
      }
    } catch (URISyntaxException e) {
      problem += " (" + e.getReason() + ")";
    }
    throw new IllegalArgumentException(problem);
  }

  private record Snapshot(
      Map<Origin, List<Route>> byOrigin, Map<String, List<Route>> byName, List<Service> services) {}

  private record Route(
      String plugin,
      Service service,
      @Nullable Origin origin,
      String prefix,
      ServiceDescription description) {
    boolean covers(String path) {
      return path.startsWith(prefix)
          && (path.length() == prefix.length() || "/?".indexOf(path.charAt(prefix.length())) >= 0);
    }

    List<Need> needs(HttpRequest request, Origin target) {
      List<Charge> charges = description.charges().apply(request);
      if (origin == null) {
        charges = new ArrayList<>(charges);
        charges.add(target.charge());
      }
      return service.needs(charges);
    }
  }
}
