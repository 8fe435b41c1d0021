package dev.sluice.benchmarks.doors;

import static dev.sluice.benchmarks.Table.number;

import dev.sluice.benchmarks.Scratch;
import dev.sluice.benchmarks.Table;
import dev.sluice.benchmarks.load.Arguments;
import dev.sluice.benchmarks.load.Installation;
import dev.sluice.benchmarks.load.Measurement;
import dev.sluice.benchmarks.load.Nginx;
import dev.sluice.benchmarks.load.PluginJar;
import dev.sluice.benchmarks.load.Protocol;
import dev.sluice.benchmarks.load.ServicePlugin;
import dev.sluice.benchmarks.load.Verdicts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times each front door in each case. docs/performance.md lists the arguments. */
public final class Main {
  private static final List<String> DOORS =
      List.of("bare", "api", "run", "batch", "rest", "mcp", "stdio");
  private static final List<Case> CASES = List.of(Case.values());

  /** A warm process needs time only for the code and the heap that a case is the first to need. */
  private static final int LATER_WARM_UP = 5;

  private final Map<String, Measurement> results = new HashMap<>();
  private final Arguments arguments;
  private final Installation sluice;
  private final Nginx upstream;
  private final List<Case> cases;
  private ServicePlugin.@Nullable Services installed;

  private Main(Arguments arguments, Installation sluice, Nginx upstream) {
    this.arguments = arguments;
    this.sluice = sluice;
    this.upstream = upstream;
    cases = arguments.chosen(CASES, CASES);
  }

  public static void main(String[] words) throws Exception {
    List<String> known = Stream.concat(DOORS.stream(), CASES.stream().map(Case::toString)).toList();
    Arguments arguments = new Arguments(words, known, "--warm-up=", "--seconds=", "--set=");
    boolean sound;
    try (Scratch scratch = new Scratch();
        Nginx upstream = new Nginx(scratch.path())) {
      Installation sluice = new Installation(scratch.path(), arguments.values("--set="));
      sound = new Main(arguments, sluice, upstream).run();
    }
    System.exit(sound ? 0 : 1);
  }

  private boolean run() throws Exception {
    List<String> doors = arguments.chosen(DOORS, DOORS);
    if (!List.of("bare", "api").containsAll(doors)) {
      sluice.makeStartUpCache();
    }
    Table table = new Table("Front doors", "door", "case", "calls/s", "CPU µs a call", "failed");
    for (String name : doors) {
      install(Case.BASE);
      try (Door door = open(name)) {
        measureAll(name, door, table);
      }
    }
    printTargets();
    return results.values().stream().allMatch(result -> result.failed() == 0);
  }

  private Door open(String name) throws Exception {
    return switch (name) {
      case "bare", "api" -> new JvmDoor(name.equals("bare"), sluice, upstream);
      case "run" -> new RunDoor(sluice, upstream);
      case "batch" -> new BatchDoor(sluice, upstream);
      case "rest" -> new HttpDoor(Protocol.REST, sluice, upstream);
      case "mcp" -> new HttpDoor(Protocol.LEGACY, sluice, upstream);
      default -> new StdioDoor(sluice, upstream);
    };
  }

  private void measureAll(String name, Door door, Table table) throws Exception {
    int longWarmUp = door.staysUp() ? arguments.integer("--warm-up=", 20) : 0;
    boolean cold = true;
    for (Case load : cases.stream().filter(door::takes).toList()) {
      install(load);
      int warmUp = cold ? longWarmUp : Math.min(longWarmUp, LATER_WARM_UP);
      cold = false;
      Measurement early =
          warmUp > 0 ? measure(door, load, warmUp) : new Measurement(0, 0, "", 0, 0);
      Measurement result =
          measure(door, load, arguments.integer("--seconds=", 5))
              .withFailures(early.failed(), early.fault());
      results.put(name + " " + load, result);
      table.row(
          name,
          load,
          number(result.callsPerSecond(), result.callsPerSecond() < 100 ? 1 : 0),
          number(result.cpuMicros(), result.cpuMicros() < 1000 ? 1 : 0),
          result.failures());
    }
  }

  private Measurement measure(Door door, Case load, int seconds) throws Exception {
    try {
      return upstream.witness(() -> door.measure(load, seconds));
    } catch (IOException | UncheckedIOException broken) {
      return new Measurement(0, 1, broken.toString(), 0, 0);
    }
  }

  private void install(Case load) throws IOException {
    ServicePlugin.Services wanted = load.services(upstream);
    if (!wanted.equals(installed)) {
      PluginJar.write(sluice.plugins(), wanted);
      installed = wanted;
    }
  }

  private void printTargets() {
    Verdicts verdicts = new Verdicts("Targets");
    for (Case load : cases) {
      Measurement api = results.get("api " + load);
      Measurement bare = results.getOrDefault("bare " + load, results.get("bare base"));
      if (api != null && bare != null) {
        boolean sound = api.failed() + bare.failed() == 0;
        String name = "Java API over a bare call, " + load;
        verdicts.atMost(name + ", CPU", api.cpuMicros() / bare.cpuMicros(), 1.25, sound);
        verdicts.atMost(
            name + ", wall time", bare.callsPerSecond() / api.callsPerSecond(), 1.25, sound);
      }
    }
    Measurement run = results.get("run base");
    if (run != null) {
      verdicts.atMost(
          "`run`, seconds from launch to end", 1 / run.callsPerSecond(), 0.5, run.failed() == 0);
    }
  }
}
