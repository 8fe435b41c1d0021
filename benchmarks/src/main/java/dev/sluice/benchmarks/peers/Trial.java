package dev.sluice.benchmarks.peers;

import dev.sluice.benchmarks.Programs;
import dev.sluice.benchmarks.Samples;
import dev.sluice.benchmarks.load.Document;
import dev.sluice.benchmarks.load.Installation;
import dev.sluice.benchmarks.load.Nginx;
import java.util.ArrayList;
import java.util.List;

/**
 * Launches and warms contenders one at a time, and then times them in short turns, so that each
 * meets the same swings in the machine's speed.
 */
final class Trial {
  private static final int TURN_SECONDS = 2;

  private final Nginx upstream;
  private final Installation sluice;
  private List<String> sluiceHeapFlags = List.of();

  /** How often to launch, and for how many seconds to warm up (at least) and to measure. */
  record Plan(int launches, int warmUp, int seconds, Document reply) {}

  Trial(Nginx upstream, Installation sluice) {
    this.upstream = upstream;
    this.sluice = sluice;
  }

  /** Returns the heap flags that Sluice's JVM last ran with, whoever chose them. */
  List<String> sluiceHeapFlags() {
    return sluiceHeapFlags;
  }

  /** The last launch takes the load, so a flight recording that is overwritten ends up as its. */
  List<Result> run(List<Contender> contenders, List<String> peerFlags, Plan plan) throws Exception {
    List<Entrant> entrants = new ArrayList<>();
    try {
      for (Contender contender : contenders) {
        List<Double> starts = new ArrayList<>();
        for (int i = 1; i < plan.launches(); i++) {
          try (Server server = launch(contender, peerFlags)) {
            starts.add(server.secondsToResult());
          }
        }
        Server server = launch(contender, peerFlags);
        starts.add(server.secondsToResult());
        entrants.add(
            new Entrant(contender, server, Samples.median(starts), plan.reply(), upstream));
        if (!contender.isPeer()) {
          sluiceHeapFlags = server.heapFlags();
        }
        entrants.getLast().warm(plan.warmUp());
      }
      for (int spent = 0; spent < plan.seconds(); spent += TURN_SECONDS) {
        for (Entrant entrant : entrants) {
          entrant.time(TURN_SECONDS);
        }
      }
      return entrants.stream().map(Entrant::result).toList();
    } finally {
      entrants.forEach(Entrant::close);
    }
  }

  double secondsToResultWithoutCache(Contender contender) throws Exception {
    int port = Programs.freePort();
    ProcessBuilder command = serve(port);
    command.environment().put("SLUICE_AOT", "off");
    try (Server server = new Server(command, port, contender.protocol)) {
      return server.secondsToResult();
    }
  }

  private Server launch(Contender contender, List<String> peerFlags) throws Exception {
    int port = Programs.freePort();
    ProcessBuilder command =
        contender.isPeer() ? contender.peerCommand(peerFlags, port, upstream.url()) : serve(port);
    return new Server(command, port, contender.protocol);
  }

  private ProcessBuilder serve(int port) {
    return sluice.command(
        List.of(), "serve", "--port", port, "--set", "plugins.bench.base-url=" + upstream.url());
  }
}
