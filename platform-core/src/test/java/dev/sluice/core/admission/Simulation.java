package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.Load;
import dev.sluice.core.limit.MemoryStore;
import dev.sluice.core.limit.ServiceLimits;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Limit;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.limit.LimitStore;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A gate on a fake clock, with jobs that are callbacks, so that hours pass on one thread. */
final class Simulation {
  private static final long STORE_MICROS = 200;

  final FakeScheduler clock = new FakeScheduler();
  final Gate gate;
  final List<Task> started = new ArrayList<>();

  /** Runs after each of the gate's timers, and each answer of a shared store. */
  Runnable afterStep = () -> {};

  /** How many questions the store has been asked, if it is shared. */
  int questions;

  Simulation(int places) {
    this(places, new AdmissionSettings(100_000, 10_000));
  }

  Simulation(int places, AdmissionSettings settings) {
    this(places, settings, false);
  }

  /** Creates a simulation whose store, if it is shared, takes a moment over each answer. */
  Simulation(int places, AdmissionSettings settings, boolean sharedStore) {
    LimitStore store = new MemoryStore(clock::now);
    gate = new Gate(places, settings, sharedStore ? asShared(store) : store, new OneThread());
  }

  Service service(String name, Limit... limits) {
    Service service = new Service(gate, name, "test");
    service.setLimits(new ServiceLimits(List.of(limits)));
    return service;
  }

  static List<Need> needs(Service... services) {
    return Arrays.stream(services).flatMap(service -> service.needs(List.of()).stream()).toList();
  }

  static List<Need> weight(Service service, double units) {
    return service.needs(List.of(Charge.weight(units)));
  }

  static List<Need> host(Service web, int number) {
    return web.needs(List.of(new Charge("host:" + number, 1)));
  }

  /** Submits a job that sends its request at once and is answered a millisecond later. */
  Task submit(CallOptions options, List<Need> needs) {
    return submit(options, needs, task -> task.exchange(1000, pass -> {}));
  }

  Task submit(CallOptions options, List<Need> needs, Consumer<Task> body) {
    return submit(options, new Demand(true, needs), Waiter.Stage.NEW, body);
  }

  Task submit(CallOptions options, Demand demand, Waiter.Stage stage, Consumer<Task> body) {
    Task task = new Task(options, demand, stage, body);
    gate.enqueue(task, options);
    return task;
  }

  Load load() {
    return gate.load(0, 0);
  }

  private LimitStore asShared(LimitStore store) {
    return (LimitStore)
        Proxy.newProxyInstance(
            LimitStore.class.getClassLoader(),
            new Class<?>[] {LimitStore.class},
            (proxy, method, arguments) -> {
              questions += method.getName().equals("tryAcquire") ? 1 : 0;
              return method.getName().equals("isShared") ? true : method.invoke(store, arguments);
            });
  }

  /** Runs what would have a thread of its own as a timer. */
  private final class OneThread implements Scheduler {
    @Override
    public long now() {
      return clock.now();
    }

    @Override
    public Timer schedule(long delayMicros, Runnable task) {
      return clock.schedule(
          delayMicros,
          () -> {
            task.run();
            afterStep.run();
          });
    }

    @Override
    public void execute(Runnable task) {
      schedule(STORE_MICROS, task);
    }

    @Override
    public void close() {}
  }

  final class Task extends Waiter {
    final CallOptions given;
    final List<Need> needs;
    Holdings holdings;
    LLMReadableCheckedException failure;
    long startedAt = -1;
    int outcomes;

    private final Consumer<Task> body;

    Task(CallOptions options, Demand demand, Stage stage, Consumer<Task> body) {
      super(demand, stage);
      this.given = options;
      this.needs = demand.needs();
      this.body = body;
    }

    /** Sends the prepaid request, and ends the job when the reply comes. */
    void exchange(long latencyMicros, Consumer<Pass> onReply) {
      Pass pass = take();
      if (!pass.write()) {
        throw new AssertionError("A permit was stale when it was granted");
      }
      pass.flushed();
      clock.schedule(
          latencyMicros,
          () -> {
            onReply.accept(pass);
            pass.end();
            holdings.close();
          });
    }

    Pass take() {
      try {
        return holdings.take(needs, false);
      } catch (LLMReadableCheckedException e) {
        throw new AssertionError(e);
      }
    }

    @Override
    protected String group() {
      return "";
    }

    @Override
    protected void admitted(Grant grant) {
      outcomes++;
      startedAt = clock.now();
      holdings = new Holdings(gate, grant, given, waiting -> {});
      started.add(this);
      body.accept(this);
    }

    @Override
    protected void refused(LLMReadableCheckedException reason) {
      outcomes++;
      failure = reason;
    }
  }
}
