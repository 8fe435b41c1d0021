package dev.sluice.launcher.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.launcher.demo.Gazetteer.City;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.NameValuePair;
import org.apache.hc.core5.net.URIBuilder;

/** A small Nominatim server on loopback that answers 429 to whatever exceeds its rate. */
public final class StandInService implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private static final int ANY_PORT = 0;
  private static final int BACKLOG = 1000;

  private final HttpServer server;
  private final Turnstile turnstile;

  private StandInService(HttpServer server, Turnstile turnstile) {
    this.server = server;
    this.turnstile = turnstile;
  }

  @SuppressWarnings("AddressSelection") // The host is a literal address.
  public static StandInService start(int perSecond) throws IOException {
    // Otherwise each reply's body waits 40 ms for the client to acknowledge its head.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server = HttpServer.create(new InetSocketAddress(HOST, ANY_PORT), BACKLOG);
    StandInService service = new StandInService(server, new Turnstile(perSecond));
    server.createContext("/", service::handle);
    server.start();
    return service;
  }

  public URI url() {
    return URI.create("http://" + HOST + ":" + server.getAddress().getPort());
  }

  Turnstile.Counts counts() {
    return turnstile.counts();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    if (!turnstile.admits(System.nanoTime())) {
      exchange.getResponseHeaders().set("Retry-After", "1");
      reply(exchange, HttpStatus.SC_TOO_MANY_REQUESTS, "{\"error\":\"Too many requests\"}");
      return;
    }
    URIBuilder url = new URIBuilder(exchange.getRequestURI());
    switch (url.getPath()) {
      case "/search" -> {
        String match = Gazetteer.namedIn(parameter(url, "q")).map(StandInService::json).orElse("");
        reply(exchange, HttpStatus.SC_OK, "[" + match + "]");
      }
      case "/reverse" -> {
        double latitude = Double.parseDouble(parameter(url, "lat"));
        double longitude = Double.parseDouble(parameter(url, "lon"));
        reply(exchange, HttpStatus.SC_OK, json(Gazetteer.nearest(latitude, longitude)));
      }
      default -> reply(exchange, HttpStatus.SC_NOT_FOUND, "{\"error\":\"No such path\"}");
    }
  }

  private static String parameter(URIBuilder url, String name) {
    NameValuePair parameter = url.getFirstQueryParam(name);
    return parameter == null || parameter.getValue() == null ? "" : parameter.getValue();
  }

  private static String json(City city) {
    return "{\"lat\":\"%s\",\"lon\":\"%s\",\"display_name\":\"%s, %s\"}"
        .formatted(city.latitude(), city.longitude(), city.name(), city.country());
  }

  private static void reply(HttpExchange exchange, int status, String json) throws IOException {
    try (exchange) {
      byte[] body = json.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
