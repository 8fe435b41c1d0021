package dev.sluice.core.plugin;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports the folder's contents once they have changed and come to rest.
 *
 * <p>It polls, because file events do not arrive from network shares and many container mounts, and
 * take seconds on macOS. Waiting for rest lets a copy finish, and makes one change of "delete the
 * old jar, add the new".
 */
final class FolderWatcher {
  private static final Logger LOG = LoggerFactory.getLogger(FolderWatcher.class);
  private static final Duration INTERVAL = Duration.ofMillis(150);

  /** A file that is written for minutes must not hold up the others. */
  private static final int MOST_RESTLESS_LOOKS = 6;

  private final Path directory;
  private final Consumer<List<Source>> onChange;
  private List<Source> reported;
  private List<Source> lastSeen;
  private int restlessLooks;
  private boolean unreadable;

  FolderWatcher(Path directory, List<Source> loaded, Consumer<List<Source>> onChange) {
    this.directory = directory;
    this.onChange = onChange;
    reported = loaded;
    lastSeen = loaded;
  }

  /** Watches until the thread is interrupted. */
  void watch(Runnable afterEachLook) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        Thread.sleep(INTERVAL);
        look();
        afterEachLook.run();
      } catch (InterruptedException closing) {
        Thread.currentThread().interrupt();
      } catch (OutOfMemoryError passing) {
        // Large calls have filled the heap for now. The next look reports the same change.
      }
    }
  }

  void look() {
    List<Source> seen;
    try {
      seen = Source.in(directory);
      unreadable = false;
    } catch (IOException e) {
      if (!unreadable) {
        LOG.warn("The plugins folder cannot be read ({}); its plugins serve on.", e.toString());
      }
      unreadable = true;
      return;
    }
    boolean atRest = seen.equals(lastSeen);
    lastSeen = seen;
    if (seen.equals(reported)) {
      restlessLooks = 0;
    } else if (atRest || ++restlessLooks >= MOST_RESTLESS_LOOKS) {
      restlessLooks = 0;
      onChange.accept(seen);
      reported = seen;
    }
  }
}
