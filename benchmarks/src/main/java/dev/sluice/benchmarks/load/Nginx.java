package dev.sluice.benchmarks.load;

import dev.sluice.benchmarks.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.Callable;

/** The upstream: every {@link Document} under any prefix, plain and over TLS, on loopback. */
public final class Nginx implements AutoCloseable {
  private static final String PASSWORD = "benchmark";

  private final int port = Programs.freePort();
  private final int tlsPort = Programs.freePort();
  private final Path keyStore;
  private final Child child;

  public Nginx(Path scratch) throws Exception {
    Path folder = Files.createDirectories(scratch.resolve("nginx"));
    keyStore = folder.resolve("key.p12");
    makeKey(folder.resolve("key.pem"));
    for (Document document : Document.values()) {
      Files.writeString(Path.of(folder + document.path()), document.text());
    }
    Path config = folder.resolve("nginx.conf");
    Files.writeString(config, config());
    child =
        Child.listening(
            Programs.command("nginx", "-e", "stderr", "-p", folder, "-c", config), port);
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public String tlsUrl() {
    return "https://127.0.0.1:" + tlsPort;
  }

  /** Returns the options that make a JVM trust this server. */
  public List<String> trustOptions() {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + keyStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
  }

  /** Runs a load, and fails those of its calls for which no request arrived here. */
  public Measurement witness(Callable<Measurement> load) throws Exception {
    long before = requests();
    Measurement measured = load.call();
    long unseen = measured.calls() - (requests() - before - 1);
    return unseen > 0 ? measured.withFailures(unseen, "answered without a request") : measured;
  }

  @Override
  public void close() {
    child.close();
  }

  private String config() {
    return """
        daemon off;
        master_process off;
        pid nginx.pid;
        events { worker_connections 8192; }
        http {
          access_log off;
          client_body_temp_path temp;
          proxy_temp_path temp;
          fastcgi_temp_path temp;
          uwsgi_temp_path temp;
          scgi_temp_path temp;
          default_type application/json;
          keepalive_requests 1000000000;
          keepalive_timeout 1h;
          open_file_cache max=16;
          etag off;
          server {
            listen 127.0.0.1:%d backlog=4096;
            listen 127.0.0.1:%d backlog=4096 ssl;
            ssl_protocols TLSv1.3;
            ssl_certificate key.pem;
            ssl_certificate_key key.pem;
            location = /requests { stub_status; }
            location ~ /300\\.json$ { return 200 '%s'; }
            location ~ (/\\d+\\.json)$ { root .; try_files $1 =404; }
          }
        }
        """
        .formatted(port, tlsPort, Document.SMALL.text());
  }

  private long requests() throws IOException {
    try (Connection connection = new Connection(port)) {
      String counts = connection.get("/requests").body().lines().toList().get(2).strip();
      return Long.parseLong(counts.substring(counts.lastIndexOf(' ') + 1));
    }
  }

  private void makeKey(Path pem) throws IOException, GeneralSecurityException {
    Child.output(
        Programs.command(
                Programs.javaProgram().resolveSibling("keytool"),
                "-genkeypair",
                "-alias",
                "key",
                "-keyalg",
                "EC",
                "-dname",
                "CN=benchmark",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keyStore,
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true),
        Duration.ofMinutes(1));
    KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
    Files.writeString(
        pem,
        pem("PRIVATE KEY", store.getKey("key", PASSWORD.toCharArray()).getEncoded())
            + pem("CERTIFICATE", store.getCertificate("key").getEncoded()));
  }

  private static String pem(String kind, byte[] bytes) {
    return "-----BEGIN %s-----%n%s%n-----END %s-----%n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes), kind);
  }
}
