package dev.sluice.benchmarks.queue;

import static dev.sluice.benchmarks.Table.number;

import dev.sluice.benchmarks.Samples;
import dev.sluice.benchmarks.Table;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Platform;
import dev.sluice.spi.JobRequirements;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * What waiting costs: in one lane behind a pool of one, and in many. The arguments choose among
 * {@code heap}, {@code length}, {@code hosts} and {@code services}.
 */
public final class Main {
  private static final int MANY = 100_000;
  private static final int BURST = 1000;
  private static final int BURSTS = 200;
  private static final int ROUNDS = 7;

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    List<String> parts = List.of("heap", "length", "hosts", "services");
    for (String part : arguments.length == 0 ? parts : List.of(arguments)) {
      switch (part) {
        case "heap" -> heap();
        case "length" -> length();
        case "hosts" -> ManyLanes.hosts();
        case "services" -> ManyLanes.services();
        default -> throw new IllegalArgumentException("Choose from " + parts + ", not " + part);
      }
    }
  }

  private static void heap() throws InterruptedException {
    Table heap = new Table("Heap for each of 100,000 waiting jobs (target: 400 B)", "job", "bytes");
    heap.row("plain", bytesPerJob(Duration.ZERO, CallOptions.DEFAULT));
    heap.row(
        "with a longest wait",
        bytesPerJob(Duration.ZERO, CallOptions.DEFAULT.withMaxWait(Duration.ofHours(1))));
    heap.row("of a tool whose results keep", bytesPerJob(Duration.ofHours(1), CallOptions.DEFAULT));
  }

  private static void length() throws InterruptedException {
    Map<Integer, List<Double>> costs = Map.of(1000, new ArrayList<>(), MANY, new ArrayList<>());
    for (int round = 0; round < ROUNDS; round++) {
      for (var waiting : costs.entrySet()) {
        waiting.getValue().add(microsPerJob(waiting.getKey()));
      }
    }
    Table time = new Table("Admitting, running and answering one job", "jobs waiting", "µs");
    costs.keySet().stream()
        .sorted()
        .forEach(
            waiting ->
                time.row(
                    number(waiting, 0),
                    number(Samples.median(costs.getOrDefault(waiting, List.of())), 2)));
  }

  private static long bytesPerJob(Duration keep, CallOptions options) throws InterruptedException {
    Idle tool = new Idle(keep, new Semaphore(0));
    try (Platform platform = platform(tool)) {
      platform.submit("idle", Map.of("address", "first"));
      platform.submit("idle", Map.of("address", "second"));
      long before = liveBytes();
      for (int i = 0; i < MANY; i++) {
        platform.submit("idle", Map.of("address", i + " Main Street, Bern"), options);
      }
      long bytes = (liveBytes() - before) / MANY;
      if (platform.load().waiting() != MANY + 1) {
        throw new IllegalStateException("Not every job is waiting: " + platform.load());
      }
      return bytes;
    }
  }

  /** Times bursts of admissions from a queue of the given length, refilling it in between. */
  private static double microsPerJob(int waiting) throws InterruptedException {
    Idle tool = new Idle(Duration.ZERO, new Semaphore(0));
    try (Platform platform = platform(tool)) {
      Semaphore answered = new Semaphore(0);
      List<Double> micros = new ArrayList<>();
      while (micros.size() < BURSTS) {
        for (int i = platform.load().waiting(); i < waiting; i++) {
          platform
              .submit("idle", Map.of("address", "Main Street, Bern"))
              .thenRun(answered::release);
        }
        long started = System.nanoTime();
        tool.open().release(BURST);
        answered.acquire(BURST);
        micros.add((System.nanoTime() - started) / 1000.0 / BURST);
      }
      return Samples.median(micros);
    }
  }

  private static Platform platform(Idle tool) {
    return Platform.builder()
        .addPlugin(tool)
        .set("http.pool-size", 1)
        .set("admission.max-waiting", 2 * MANY)
        .build();
  }

  private static long liveBytes() throws InterruptedException {
    Thread.sleep(500);
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  public record Input(String address) {}

  /** Takes a place and does nothing, once it is let through. */
  private record Idle(Duration keep, Semaphore open) implements Plugin, Tool<Input, String> {
    @Override
    public String getId() {
      return "idle";
    }

    @Override
    public void register(PluginContext context) {
      context.addTool(this);
    }

    @Override
    public String getName() {
      return "idle";
    }

    @Override
    public String getDescription() {
      return "Returns its input.";
    }

    @Override
    public Class<Input> getInputType() {
      return Input.class;
    }

    @Override
    public Duration getCacheDuration() {
      return keep;
    }

    @Override
    public JobRequirements getRequirements() {
      JobRequirements requirements = new JobRequirements();
      requirements.setRequiresHttpConnection(true);
      return requirements;
    }

    @Override
    public String execute(Input input, JobResources resources) throws InterruptedException {
      open.acquire();
      return input.address();
    }
  }
}
