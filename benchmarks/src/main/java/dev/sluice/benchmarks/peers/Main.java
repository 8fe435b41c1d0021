package dev.sluice.benchmarks.peers;

import static dev.sluice.benchmarks.Table.number;

import dev.sluice.benchmarks.GetPlugin;
import dev.sluice.benchmarks.Scratch;
import dev.sluice.benchmarks.Table;
import dev.sluice.benchmarks.load.Arguments;
import dev.sluice.benchmarks.load.Document;
import dev.sluice.benchmarks.load.Installation;
import dev.sluice.benchmarks.load.Nginx;
import dev.sluice.benchmarks.load.PluginJar;
import java.util.List;
import java.util.stream.Stream;

/** Times one MCP tool that makes one GET. docs/performance.md lists the arguments. */
public final class Main {
  private static final List<Contender> ALL = List.of(Contender.values());
  private static final List<Contender> USUAL =
      List.of(Contender.SLUICE, Contender.QUARKUS, Contender.SDK, Contender.SPRING);

  private Main() {}

  public static void main(String[] words) throws Exception {
    Arguments arguments =
        new Arguments(
            words,
            ALL.stream().map(Contender::toString).toList(),
            "--prepare",
            "--launches=",
            "--warm-up=",
            "--seconds=",
            "--same-flags=",
            "--reply=",
            "--set=");
    List<Contender> contenders = arguments.chosen(ALL, USUAL);
    boolean sound = true;
    try (Scratch scratch = new Scratch()) {
      Installation sluice = new Installation(scratch.path(), arguments.values("--set="));
      PluginJar.write(sluice.plugins(), GetPlugin.class);
      for (Contender contender : contenders) {
        if (contender.isPeer()) {
          contender.build();
        } else {
          sluice.makeStartUpCache();
        }
      }
      if (!arguments.has("--prepare")) {
        try (Nginx upstream = new Nginx(scratch.path())) {
          sound = compare(new Trial(upstream, sluice), contenders, arguments);
        }
      }
    }
    System.exit(sound ? 0 : 1);
  }

  private static boolean compare(Trial trial, List<Contender> contenders, Arguments arguments)
      throws Exception {
    Trial.Plan plan =
        new Trial.Plan(
            arguments.integer("--launches=", 3),
            arguments.integer("--warm-up=", 30),
            arguments.integer("--seconds=", 30),
            Document.of(arguments.integer("--reply=", Document.SMALL.bytes())));
    Contender first = contenders.getFirst();
    double uncached =
        first.isPeer() || plan.launches() < 2 ? 0 : trial.secondsToResultWithoutCache(first);
    Table table =
        new Table(
            "One MCP tool that makes one GET of %,d bytes, 64 callers"
                .formatted(plan.reply().bytes()),
            "server",
            "calls/s",
            "CPU µs a call",
            "p99 ms",
            "resident MB",
            "launch to result s",
            "warm-up s",
            "failed");
    List<Result> results = trial.run(contenders, List.of(), plan);
    results.forEach(result -> print(table, "", result));
    List<Result> peers = results.stream().filter(result -> result.contender().isPeer()).toList();
    List<String> flags = trial.sluiceHeapFlags();
    int again = arguments.integer("--same-flags=", Math.min(10, plan.warmUp()));
    List<Result> withSameFlags =
        flags.isEmpty() || again == 0
            ? List.of()
            : trial.run(
                peers.stream().map(Result::contender).toList(),
                flags,
                new Trial.Plan(1, again, Math.min(6, plan.seconds()), plan.reply()));
    withSameFlags.forEach(result -> print(table, ", Sluice's heap flags", result));
    if (!first.isPeer()) {
      System.out.printf(
          "%nSluice's heap flags: %s.%n", flags.isEmpty() ? "none" : String.join(" ", flags));
    }
    if (uncached > 0) {
      System.out.printf(
          "Without its start-up cache, launch to result takes %s s.%n", number(uncached, 2));
    }
    results.stream()
        .filter(result -> !result.contender().isPeer() && !peers.isEmpty())
        .forEach(sluice -> new Ratios(sluice, peers).print(withSameFlags));
    return Stream.concat(results.stream(), withSameFlags.stream()).allMatch(Result::sound);
  }

  private static void print(Table table, String suffix, Result result) {
    table.row(
        result.contender().title + suffix,
        number(result.load().callsPerSecond(), 0),
        number(result.load().cpuMicros(), 1),
        number(result.p99Millis(), 1),
        number(result.residentMegabytes(), 0),
        number(result.secondsToResult(), 2),
        result.warmUp(),
        result.load().failures());
  }
}
