package dev.sluice.benchmarks.queue;

import static dev.sluice.benchmarks.Table.number;

import dev.sluice.benchmarks.Samples;
import dev.sluice.benchmarks.Scratch;
import dev.sluice.benchmarks.Table;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Platform;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What a job costs while many other lanes wait: one for each host, or for each spent service. */
final class ManyLanes {
  private static final int FEW_HOSTS = 3000;
  private static final int MANY_HOSTS = 30_000;
  private static final int SATURATED = 200;
  private static final int CALLS = 20_000;
  private static final int ROUNDS = 9;

  /** What keeps the hosts' jobs in the queue. */
  private enum Crawl {
    /** One job for each host, all queued before the first ends. */
    FULL_POOL("a full pool", 64, 1),
    /** Two jobs for each host, of which the second waits a second for its host's rate. */
    HOST_LIMITS("their hosts' limits", 1000, 2);

    private final String label;
    private final int places;
    private final int jobsPerHost;

    Crawl(String label, int places, int jobsPerHost) {
      this.label = label;
      this.places = places;
      this.jobsPerHost = jobsPerHost;
    }
  }

  private ManyLanes() {}

  static void hosts() throws IOException {
    Table table =
        new Table(
            "CPU for each job of a crawl that is queued at once, in µs",
            "store",
            "jobs wait for",
            "longest wait",
            "3,000 hosts",
            "30,000 hosts");
    CallOptions impatient = CallOptions.DEFAULT.withMaxWait(Duration.ofHours(1));
    for (String store : List.of("memory", "file")) {
      for (int warmUp = 0; warmUp < 2; warmUp++) {
        crawl(store, Crawl.FULL_POOL, CallOptions.DEFAULT, MANY_HOSTS);
      }
      for (Crawl crawl : Crawl.values()) {
        for (CallOptions options : List.of(CallOptions.DEFAULT, impatient)) {
          table.row(
              store,
              crawl.label,
              options.maxWait() == null ? "none" : "1 h",
              number(crawl(store, crawl, options, FEW_HOSTS), 0),
              number(crawl(store, crawl, options, MANY_HOSTS), 0));
        }
      }
    }
  }

  static void services() {
    try (Platform one = besideSaturated(1);
        Platform many = besideSaturated(SATURATED)) {
      List<Double> besideOne = new ArrayList<>();
      List<Double> besideMany = new ArrayList<>();
      for (int round = 0; round < ROUNDS; round++) {
        besideOne.add(microsPerFreeCall(one));
        besideMany.add(microsPerFreeCall(many));
      }
      Table table = new Table("One call to a free service", "saturated services", "µs");
      table.row(1, number(Samples.median(besideOne), 1));
      table.row(SATURATED, number(Samples.median(besideMany), 1));
    }
  }

  private static double crawl(String store, Crawl crawl, CallOptions options, int hosts)
      throws IOException {
    CountDownLatch open = new CountDownLatch(crawl == Crawl.FULL_POOL ? 1 : 0);
    Offline web = Offline.onAnyHost("web", open);
    try (Scratch state = new Scratch();
        Platform platform =
            Platform.builder()
                .addPlugin(
                    new Offering(web, Limit.rate(1, Duration.ofSeconds(1)), Limit.concurrency(2)))
                .set("http.pool-size", crawl.places)
                .set("store.type", store)
                .set("store.dir", state.path())
                .build()) {
      List<CompletableFuture<?>> calls = new ArrayList<>();
      long before = cpuMicros();
      for (int job = 0; job < hosts * crawl.jobsPerHost; job++) {
        String url = Offline.url("h" + job / crawl.jobsPerHost);
        calls.add(platform.submit("web", Map.of("url", url), options));
      }
      open.countDown();
      calls.forEach(CompletableFuture::join);
      return (cpuMicros() - before) / (double) calls.size();
    }
  }

  private static Platform besideSaturated(int services) {
    List<String> names = IntStream.range(0, services).mapToObj(i -> "spent" + i).toList();
    Platform.Builder builder =
        Platform.builder().addPlugin(new Offering(Offline.onOneHost("free")));
    for (String name : names) {
      builder.addPlugin(new Offering(Offline.onOneHost(name), Limit.rate(1, Duration.ofDays(1))));
    }
    Platform platform = builder.build();
    for (String name : names) {
      platform.submit(name, Map.of("url", "")).join();
      platform.submit(name, Map.of("url", ""));
    }
    if (platform.load().waiting() != services) {
      throw new IllegalStateException("Not every service is saturated: " + platform.load());
    }
    return platform;
  }

  private static double microsPerFreeCall(Platform platform) {
    List<CompletableFuture<?>> calls = new ArrayList<>();
    long started = System.nanoTime();
    for (int i = 0; i < CALLS; i++) {
      calls.add(platform.submit("free", Map.of("url", "")));
    }
    calls.forEach(CompletableFuture::join);
    return (System.nanoTime() - started) / 1000.0 / CALLS;
  }

  private static long cpuMicros() {
    return TimeUnit.MICROSECONDS.convert(
        ProcessHandle.current().info().totalCpuDuration().orElseThrow());
  }

  private record Offering(Offline service, List<Limit> limits) implements Plugin {
    Offering(Offline service, Limit... limits) {
      this(service, List.of(limits));
    }

    @Override
    public String getId() {
      return service.getName();
    }

    @Override
    public void register(PluginContext context) {
      context.addClient(service, limits.toArray(Limit[]::new));
      context.addTool(service);
    }
  }
}
