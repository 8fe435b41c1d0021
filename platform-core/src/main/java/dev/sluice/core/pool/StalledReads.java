package dev.sluice.core.pool;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the pool's read timeout for all connections at once. A socket's own timeout makes a virtual
 * thread set and cancel a timer for each read, and waking the JDK's timer thread for that is
 * costly.
 */
final class StalledReads {
  private final long timeoutNanos;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

  StalledReads(Duration timeout) {
    timeoutNanos = timeout.toNanos();
  }

  /**
   * Returns the watch over one connection, which is dropped by the given action if a read stalls.
   */
  Watch watch(Runnable drop) {
    return new Watch(drop);
  }

  /** Ends each read that has outlasted the timeout. */
  void sweep() {
    for (Watch watch : watches) {
      if (watch.reading && System.nanoTime() - watch.since > timeoutNanos) {
        watch.stalled = true;
        watch.drop.run();
      }
    }
  }

  /** One connection's reads. */
  final class Watch {
    private final Runnable drop;
    private boolean enabled;
    private volatile long since;
    private volatile boolean reading;
    private volatile boolean stalled;

    private Watch(Runnable drop) {
      this.drop = drop;
    }

    void start() {
      watches.add(this);
    }

    void stop() {
      watches.remove(this);
    }

    /** Says whether the next reads are under the pool's timeout, and not the socket's. */
    void setEnabled(boolean enabled) {
      this.enabled = enabled;
    }

    /** Returns the socket's stream, failing as a socket does when it times out. */
    InputStream over(InputStream socket) {
      return new FilterInputStream(socket) {
        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          since = System.nanoTime();
          reading = enabled;
          try {
            return in.read(into, offset, length);
          } catch (IOException e) {
            throw stalled ? new SocketTimeoutException("Read timed out") : e;
          } finally {
            reading = false;
          }
        }
      };
    }
  }
}
