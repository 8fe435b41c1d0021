package dev.sluice.launcher.batch;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.core.CallOptions;
import dev.sluice.core.PluginInfo;
import dev.sluice.core.Wait;
import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The rows that the platform has. One thread drives it.
 *
 * <p>When failures become alarming, the rows that have not started are taken back, and a sample of
 * later ones decides whether the fault lies with a stretch of the file or with all of it.
 */
final class Flights {
  private static final CallOptions OPTIONS = CallOptions.batch("batch").withRetries();

  private final Batch batch;
  private final Policy policy;
  private final Progress progress;
  private final Backlog backlog;
  private final Suspects suspects;
  private final Window window = new Window(Runtime.getRuntime().maxMemory());
  private final SequencedSet<Flight> open = new LinkedHashSet<>();
  private final Queue<Flight> landed = new ConcurrentLinkedQueue<>();
  private boolean sampled;

  Flights(Batch batch, Policy policy, Progress progress, Backlog backlog) {
    this.batch = batch;
    this.policy = policy;
    this.progress = progress;
    this.backlog = backlog;
    this.suspects = new Suspects(fixedServices(batch), progress.tally().of(Outcome.OK) > 0);
  }

  /** Deals with the calls that have ended, and returns whether there were any. */
  boolean collect() throws IOException {
    boolean any = !landed.isEmpty();
    for (Flight flight = landed.poll(); flight != null; flight = landed.poll()) {
      open.remove(flight);
      flight.requireRecordable();
      if (flight.wasTurnedAway() && flight.ahead > 0) {
        window.queueWasFullWith(flight.ahead);
        backlog.putBack(flight.task);
      } else {
        backlog.release(flight.task);
        judge(flight);
      }
    }
    return any;
  }

  /** Submits what may go now, and returns whether there was anything. */
  boolean fill() {
    int before = open.size();
    if (!suspects.isAlarming()) {
      sampled = false;
      while (open.size() < window.size()) {
        Task task = backlog.next();
        if (task == null) {
          break;
        }
        submit(task);
      }
    } else if (!sampled && backlog.isStocked()) {
      sampled = true;
      withdrawUnstarted();
      if (!suspects.isConclusive()) {
        backlog.sample(Suspects.TELLING_STREAK).forEach(this::submit);
      }
    }
    return open.size() != before;
  }

  /** Lets more rows go if the first ones are merely slow. */
  void widen() {
    if (window.isHeldBackAt(open.size()) && suspects.isEmpty() && waiting().isEmpty()) {
      window.widen();
    }
  }

  /** Returns whether nothing more will happen: all rows have been tried, or none should be. */
  boolean isOver() {
    return open.isEmpty() && (backlog.isExhausted() || (sampled && suspects.isAlarming()));
  }

  /** Once it is over, returns the fault that every row would hit, or else ends the last rows. */
  Optional<LLMReadableCheckedException> conclude() throws IOException {
    if (suspects.isAlarming() || suspects.pointElsewhere()) {
      return Optional.of(suspects.clearest());
    }
    suspects.recordAll();
    return Optional.empty();
  }

  /** Gives up every call that can be sent again and is not running, and returns how many remain. */
  int thinOut() {
    withdrawUnstarted();
    if (batch.tool().idempotent()) {
      open.removeIf(flight -> flight.waiting().isPresent() && flight.abandon());
    }
    return open.size();
  }

  void abandonAll() {
    // The last go first, or each one that is cancelled would make way for the next.
    List.copyOf(open).reversed().forEach(Flight::abandon);
    open.clear();
  }

  /** Returns what the oldest call that waits is waiting for. */
  Optional<Wait> waiting() {
    return open.stream().map(Flight::waiting).flatMap(Optional::stream).findFirst();
  }

  private void submit(Task task) {
    Flight flight = new Flight(task, open.size(), batch, progress);
    open.add(flight);
    flight.submit(OPTIONS, landed::add);
  }

  private void withdrawUnstarted() {
    for (Flight flight : List.copyOf(open).reversed()) {
      if (flight.withdraw()) {
        open.remove(flight);
        backlog.putBack(flight.task);
      }
    }
  }

  private void judge(Flight flight) throws IOException {
    LLMReadableCheckedException failure = flight.failure();
    if (flight.wasAnswered()) {
      window.answered(flight.resultBytes());
      suspects.answered(flight);
    } else if (failure != null && !Fault.isOwn(failure)) {
      boolean asBefore = failure.getCode().jsonName().equals(flight.task.earlierKind());
      if (policy.keepGoing() || asBefore) {
        flight.recordFailure();
      } else {
        suspects.add(flight, failure);
      }
    }
  }

  private static Set<String> fixedServices(Batch batch) {
    return batch.platform().plugins().stream()
        .flatMap(plugin -> plugin.clients().stream())
        .filter(client -> !client.baseUrl().isEmpty())
        .map(PluginInfo.ClientInfo::service)
        .collect(toUnmodifiableSet());
  }
}
