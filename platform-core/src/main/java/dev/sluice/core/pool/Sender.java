package dev.sluice.core.pool;

import dev.sluice.core.admission.Holdings;
import dev.sluice.core.admission.Need;
import dev.sluice.core.admission.Pass;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.host.SendException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job as the pool sees it: its open exchanges, which end with it. A request outside any job has
 * one of its own.
 */
public final class Sender {
  private static final Logger LOG = LoggerFactory.getLogger(Sender.class);

  /** Not inherited: a thread that a tool starts may outlive its job. */
  private static final ThreadLocal<@Nullable Sender> CURRENT = new ThreadLocal<>();

  final HttpPool pool;
  final Holdings holdings;

  /** How many hooks of service clients the job is inside. */
  final AtomicInteger hooks = new AtomicInteger();

  /** Runs when a request begins to leave. */
  final Runnable onWrite;

  private final @Nullable String tool;
  private final List<Exchange> open = new ArrayList<>(1);
  private boolean aborted;
  private boolean finished;

  /** Creates the sender for a job of the given tool, or for a request outside any job. */
  public Sender(HttpPool pool, Holdings holdings, @Nullable String tool, Runnable onWrite) {
    this.pool = pool;
    this.holdings = holdings;
    this.tool = tool;
    this.onWrite = onWrite;
  }

  static @Nullable Sender current() {
    return CURRENT.get();
  }

  /** Makes this the job of the calling thread, until {@link #detach}. */
  public void attach() {
    CURRENT.set(this);
  }

  public void detach() {
    CURRENT.remove();
  }

  public CloseableHttpClient client() {
    return new PooledClient(() -> pool, this);
  }

  /** Returns whether the job has something that it cannot put down while it waits. */
  public synchronized boolean isHolding() {
    return !open.isEmpty() || hooks.get() > 0;
  }

  /** Aborts the job's sockets and waits, and refuses its further requests. */
  public void abort() {
    List<Exchange> exchanges;
    synchronized (this) {
      aborted = true;
      exchanges = List.copyOf(open);
    }
    exchanges.forEach(Exchange::abort);
    holdings.abandonWait();
  }

  /** Reclaims what the job left open, and gives back all that it holds. */
  public void finish() {
    List<Exchange> leaked;
    synchronized (this) {
      finished = true;
      leaked = List.copyOf(open);
    }
    for (Exchange exchange : leaked) {
      if (exchange.abort()) {
        pool.reclaimed.increment();
        LOG.warn(
            "The tool {} left a response from {} open, so its connection was dropped; close each response, or read it with HttpReply.reader().",
            tool,
            exchange.host());
      }
    }
    holdings.close();
  }

  boolean isJob() {
    return tool != null;
  }

  /** Returns whether the job came to its own end, after which its client serves like any other. */
  synchronized boolean hasFinished() {
    return finished && !aborted;
  }

  Pass take(List<Need> needs, boolean holding) throws SendException {
    try {
      return holdings.take(needs, holding);
    } catch (LLMReadableCheckedException e) {
      throw new SendException(e);
    }
  }

  /** Registers an exchange, and returns false if the job is over. */
  synchronized boolean opened(Exchange exchange) {
    return !aborted && !finished && open.add(exchange);
  }

  synchronized void closed(Exchange exchange) {
    open.remove(exchange);
  }

  /** Returns how many exchanges only the calling thread can close. */
  synchronized int openOnThisThread() {
    int count = 0;
    for (Exchange exchange : open) {
      if (exchange.thread.equals(Thread.currentThread())) {
        count++;
      }
    }
    return count;
  }
}
