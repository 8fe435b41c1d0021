package dev.sluice.core.admission;

import dev.sluice.core.CallOptions;
import dev.sluice.core.time.Scheduler;
import dev.sluice.spi.error.LLMReadableCheckedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A job or request in the queue. It holds nothing, and hears of its outcome once, outside the
 * gate's lock, unless it is withdrawn first. The gate's lock guards its fields.
 */
public abstract class Waiter {
  /** How far the waiter's job has come, which sets its place in the queue. */
  public enum Stage {
    /** A job that has not started. It joins the back, within the bounds on waiting and running. */
    NEW,
    /** A job that a running one waits for. It joins the front. */
    NESTED,
    /** Like {@link #NESTED}, where the running job is {@link #HOLDING}. */
    NESTED_IN_HOLDING,
    /** A running job, which has given back its place. It joins the front. */
    RESUMING,
    /**
     * A running job that cannot give back what it holds. It goes before all others, and not for
     * long.
     */
    HOLDING
  }

  final Demand demand;
  final Stage stage;
  CallOptions options = CallOptions.DEFAULT;
  @Nullable Lane lane;
  @Nullable Waiter previous;
  @Nullable Waiter next;
  long ticket;
  long deadline;

  protected Waiter(Demand demand, Stage stage) {
    this.demand = demand;
    this.stage = stage;
  }

  /** Returns what sets this waiter's lane apart where it needs no service: its tool's name. */
  protected abstract String group();

  /** Takes over the whole demand. It must not block. */
  protected abstract void admitted(Grant grant);

  /** Hears that the demand will not be granted. It must not block. */
  protected abstract void refused(LLMReadableCheckedException failure);

  final long longestWait() {
    Duration allowed = options.maxWait();
    long micros = allowed == null ? Scheduler.NEVER : Scheduler.micros(allowed);
    return keepsSomethingHeld() ? Math.min(micros, Gate.HOLDING_WAIT_MICROS) : micros;
  }

  final boolean startsJob() {
    return stage != Stage.RESUMING && stage != Stage.HOLDING;
  }

  final boolean keepsSomethingHeld() {
    return stage == Stage.HOLDING || stage == Stage.NESTED_IN_HOLDING;
  }
}
