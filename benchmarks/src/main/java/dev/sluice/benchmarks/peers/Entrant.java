package dev.sluice.benchmarks.peers;

import static dev.sluice.benchmarks.Table.number;

import dev.sluice.benchmarks.Samples;
import dev.sluice.benchmarks.load.Document;
import dev.sluice.benchmarks.load.Measurement;
import dev.sluice.benchmarks.load.Nginx;
import java.util.ArrayList;
import java.util.List;

/** A contender's server, and the rounds of load that it has taken. */
final class Entrant implements AutoCloseable {
  private static final int WARM_UP_ROUND_SECONDS = 5;
  private static final double STEADY = 0.05;

  private final Contender contender;
  private final Server server;
  private final double secondsToResult;
  private final Document reply;
  private final Nginx upstream;
  private final List<Measurement> warmUp = new ArrayList<>();
  private final List<Server.Round> timed = new ArrayList<>();

  Entrant(
      Contender contender, Server server, double secondsToResult, Document reply, Nginx upstream) {
    this.contender = contender;
    this.server = server;
    this.secondsToResult = secondsToResult;
    this.reply = reply;
    this.upstream = upstream;
  }

  /** Goes on for up to a third longer while the cost of a call is still changing. */
  void warm(int least) throws Exception {
    int length = Math.min(WARM_UP_ROUND_SECONDS, least);
    for (int spent = 0;
        spent < least || (least > 0 && spent + length <= least * 4 / 3 && !isSteady());
        spent += length) {
      warmUp.add(server.load(length, reply, upstream).load());
    }
  }

  void time(int seconds) throws Exception {
    timed.add(server.load(seconds, reply, upstream));
  }

  Result result() {
    Measurement load =
        timed.stream().map(Server.Round::load).reduce(Measurement::plus).orElseThrow();
    for (Measurement round : warmUp) {
      load = load.withFailures(round.failed(), round.fault());
    }
    return new Result(
        contender,
        load,
        Samples.median(timed.stream().map(Server.Round::p99Millis).toList()),
        timed.stream().mapToDouble(Server.Round::residentMegabytes).max().orElseThrow(),
        secondsToResult,
        number(warmUp.stream().mapToDouble(Measurement::seconds).sum(), 0)
            + (isSteady() ? "" : ", not steady"));
  }

  @Override
  public void close() {
    server.close();
  }

  private boolean isSteady() {
    int rounds = warmUp.size();
    return rounds >= 2
        && Math.abs(warmUp.getLast().cpuMicros() / warmUp.get(rounds - 2).cpuMicros() - 1)
            <= STEADY;
  }
}
