package dev.sluice.core.limit.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.Rig;
import dev.sluice.core.limit.contract.SharedStoreContract;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Bucket.Window;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Usage;
import dev.sluice.spi.limit.Verdict.Granted;
import dev.sluice.spi.limit.Verdict.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest extends SharedStoreContract {
  @TempDir Path temp;
  private long wallStep;
  private long asleep;
  private long boot = 1;
  private long bootedAt = START - HOUR;
  private boolean knowsUptime = true;

  /** Runs once in each turn, just after that has read the clocks. */
  private volatile Runnable duringTurn = () -> {};

  @Override
  protected LimitStore newStore() {
    return new FileStore(
        dir(),
        new MachineClocks() {
          @Override
          long wall() {
            return now + wallStep;
          }

          @Override
          long steady() {
            long reading = now - bootedAt - asleep;
            duringTurn.run();
            return reading;
          }

          @Override
          Uptime uptime() {
            return knowsUptime ? new Uptime(boot, now - bootedAt) : Uptime.UNKNOWN;
          }
        });
  }

  @Override
  protected void stepWallClock(long micros) {
    wallStep += micros;
  }

  @Test
  void makesNoFilesUntilThereIsSomethingToCount() throws IOException {
    assertThat(store.keys("")).isEmpty();
    assertThat(store.usage(rate(1, DAY)).used()).containsExactly(0.0);
    store.close();

    assertThat(temp).isEmptyDirectory();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void keepsItsFilesFromOtherUsers() throws IOException {
    grant(store, bucket("b", 1), 1);

    assertThat(permissions(dir())).isEqualTo("rwx------");
    assertThat(files()).hasSize(2).allMatch(file -> permissions(file).equals("rw-------"));
  }

  @Test
  void aClockThatStepsForwardFreesNothing() throws IOException {
    send(store, rate(1, HOUR), 1);
    stepWallClock(DAY);

    assertThat(ask(open(), rate(1, HOUR), 1)).isEqualTo(refused(Reason.RATE, HOUR));
  }

  @Test
  void timeAsleepOrSwitchedOffCounts() throws IOException {
    send(store, rate(1, DAY), 1);
    sleep(8 * HOUR);
    assertThat(ask(store, rate(1, DAY), 1)).isEqualTo(refused(Reason.RATE, 16 * HOUR));

    advance(6 * HOUR);
    reboot();
    assertThat(ask(open(), rate(1, DAY), 1)).isEqualTo(refused(Reason.RATE, 10 * HOUR));
  }

  @Test
  void aRestartWithAnEarlierClockDoesNotFreezeOneShotCommands() throws IOException {
    send(store, rate(1, HOUR), 1);
    reboot();
    stepWallClock(-365 * DAY);

    assertThat(ask(open(), rate(1, HOUR), 1)).isEqualTo(refused(Reason.RATE, HOUR));
    advance(HOUR);
    send(open(), rate(1, HOUR), 1);
  }

  @Test
  void withoutAnUptimeItStillFollowsSleepAndIgnoresAStepBack() throws IOException {
    knowsUptime = false;
    send(store, rate(1, DAY), 1);
    advance(HOUR);
    stepWallClock(-DAY);
    assertThat(ask(open(), rate(1, DAY), 1)).isEqualTo(refused(Reason.RATE, 23 * HOUR));

    sleep(HOUR);
    assertThat(ask(open(), rate(1, DAY), 1)).isEqualTo(refused(Reason.RATE, 22 * HOUR));
  }

  @Test
  void readsTheUptimeOfThisMachine() {
    MachineClocks.Uptime uptime = new MachineClocks().uptime();

    assertThat(uptime.boot() != 0 && uptime.micros() > 0).isEqualTo(OS.LINUX.isCurrentOs());
  }

  @Test
  void theFileStaysSmallAndShrinksAgain() throws IOException {
    for (int host = 0; host < 10_000; host++) {
      send(store, bucket("host " + host, 0, new Window(1, SECOND, 0)), 1);
    }
    assertThat(Files.size(journal())).isGreaterThan(1 << 20);
    Bucket bucket = rate(1_000_000, DAY);
    for (int i = 0; i < 30_000; i++) {
      advance(MILLI);
      send(store, bucket, 1);
    }

    assertThat(Files.size(journal())).isLessThan(1 << 20);
    assertThat(open().usage(bucket).used()).containsExactly(30_000.0);
  }

  @Test
  void everyCutAndEveryChangedByteIsReported() throws IOException {
    send(store, rate(1, DAY), 1);
    store.close();
    byte[] whole = Files.readAllBytes(journal());

    for (int i = 0; i < whole.length; i++) {
      assertReported(Arrays.copyOf(whole, i));
      byte[] changed = whole.clone();
      changed[i] ^= 1;
      assertReported(changed);
    }
    assertReported(new byte[whole.length]);
  }

  @Test
  void bytesThatWereNeverCommittedAreDropped() throws IOException {
    send(store, rate(2, DAY), 1);
    byte[] whole = Files.readAllBytes(journal());
    Files.write(journal(), Arrays.copyOf(whole, whole.length + 33));

    send(open(), rate(2, DAY), 1);
    assertThat(store.usage(rate(2, DAY)).used()).containsExactly(2.0);
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() throws IOException {
    send(store, rate(2, DAY), 1);
    byte[] bytes = Files.readAllBytes(journal());
    bytes[11] = 2;
    Files.write(journal(), bytes);

    assertThatIOException()
        .isThrownBy(() -> ask(store, rate(2, DAY), 1))
        .withMessageContainingAll(journal().toString(), "version 2", "Upgrade");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void deletingADamagedFileIsTheCureAndARunningStoreRestoresIt() throws IOException {
    send(store, rate(5, DAY), 2);
    Files.write(journal(), new byte[0]);
    assertThatIOException()
        .isThrownBy(() -> ask(store, rate(5, DAY), 1))
        .withMessageContainingAll(journal().toString(), "it is empty", "Delete the file");

    Files.delete(journal());
    send(store, rate(5, DAY), 1);
    assertThat(open().usage(rate(5, DAY)).used()).containsExactly(3.0);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void runningStoresBringBackWhatADeletedFolderHeldOnce() throws IOException {
    Bucket bucket = bucket("b", 5, new Window(100, DAY, 0));
    LimitStore second = open();
    grant(store, bucket, 1);
    send(second, bucket, 2);
    deleteFolder();

    LimitStore newcomer = open();
    send(newcomer, bucket, 4);
    send(store, bucket, 8);
    send(second, bucket, 16);

    assertThat(newcomer.usage(bucket).used()).containsExactly(31.0);
    assertThat(newcomer.usage(bucket).slots()).isEqualTo(1);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aStoreThatSleptThroughOneDeletionDoesNotEraseWhatFollowedIt() throws IOException {
    Bucket bucket = rate(100, DAY);
    LimitStore sleeper = open();
    send(sleeper, bucket, 1);
    send(store, bucket, 2);
    deleteFolder();
    advance(SECOND);
    send(store, bucket, 4);
    deleteFolder();
    advance(SECOND);
    send(sleeper, bucket, 8);
    send(store, bucket, 16);

    assertThat(sleeper.usage(bucket).used()).containsExactly(31.0);
  }

  @Test
  void aSlotGoesBackEvenIfTheCallThatFreedItFailed() throws IOException {
    Bucket bucket = bucket("b", 1);
    long countedAt = grant(store, bucket, 1);
    byte[] whole = Files.readAllBytes(journal());
    Files.write(journal(), new byte[0]);
    assertThatIOException().isThrownBy(() -> store.amend(bucket, countedAt, 0, 0, true));
    Files.write(journal(), whole);

    LimitStore other = open();
    await().until(() -> ask(other, bucket, 1) instanceof Granted);
  }

  @Test
  void aFolderThatCannotBeMadeIsNamedWithTheSetting() throws IOException {
    Files.createFile(dir());

    assertThatIOException()
        .isThrownBy(() -> ask(store, rate(1, DAY), 1))
        .withMessageContainingAll(dir().toString(), "store.dir");
    Files.delete(dir());
    send(store, rate(1, DAY), 1);
  }

  @Test
  void aJournalOfVersionOneOpensWhole() throws IOException {
    // It has a snapshot with use and a slot in it, and an entry of each kind.
    try (InputStream written = getClass().getResourceAsStream("version-1.journal")) {
      Files.createDirectory(dir());
      Files.copy(written, journal());
    }

    assertThat(store.usage(rate(10, DAY)))
        .isEqualTo(new Usage(List.of(3.5), 0, HOUR, OptionalDouble.of(4)));
  }

  @Test
  void aKeyTooLongForTheJournalIsRefusedAsSuch() throws IOException {
    Bucket longest = bucket("€".repeat(20_000), 1, new Window(5, DAY, 0));
    Bucket tooLong = bucket("€".repeat(30_000), 0);

    assertThatIOException().isThrownBy(() -> ask(store, tooLong, 1)).withMessageContaining("30000");
    assertThatIOException()
        .isThrownBy(() -> store.amend(tooLong, 0, 0, 1, false))
        .withMessageContaining("Shorten");
    send(store, longest, 1);
    assertThat(open().usage(longest).used()).containsExactly(1.0);
  }

  @Test
  void waitingAmendmentsShareOneTurnThatIsNoEarlierThanTheyAre() throws Exception {
    Bucket bucket = bucket("b", 9, new Window(100, DAY, 0));
    AtomicInteger turns = new AtomicInteger();

    for (Future<Long> amendment : amendDuringAGrant(bucket, turns::incrementAndGet)) {
      assertThat(amendment.get()).isEqualTo(now);
    }

    assertThat(turns).hasValue(2);
    assertThat(open().usage(bucket))
        .isEqualTo(new Usage(List.of(8 * 3 + 1.0), 1, 0, OptionalDouble.empty()));
  }

  @Test
  void aSharedTurnThatFailsFailsOnlyTheAmendmentThatTookIt() throws Exception {
    Bucket bucket = bucket("b", 9, new Window(100, DAY, 0));
    AtomicInteger turns = new AtomicInteger();
    Runnable failingOnce =
        () -> {
          if (turns.incrementAndGet() == 2) {
            throw new IllegalStateException("the turn after the grant's fails");
          }
        };

    List<Future<Long>> amendments = amendDuringAGrant(bucket, failingOnce);
    Rig.until(() -> amendments.stream().allMatch(Future::isDone));

    assertThat(amendments).filteredOn(each -> each.state() == Future.State.FAILED).hasSize(1);
    assertThat(open().usage(bucket))
        .isEqualTo(new Usage(List.of(7 * 3 + 2.0), 1, 0, OptionalDouble.empty()));
  }

  @Test
  void busyThreadsLoseNoAmendmentAndRepeatNone() throws Exception {
    Bucket bucket = bucket("b", 32, new Window(1_000_000, DAY, 0));
    List<LimitStore> stores = List.of(store, open());
    List<Callable<Long>> callers = new ArrayList<>();
    for (int i = 0; i < 32; i++) {
      LimitStore chosen = stores.get(i % 2);
      callers.add(
          () -> {
            for (int request = 0; request < 200; request++) {
              chosen.amend(bucket, grant(chosen, bucket, 1), 1, 2, true);
            }
            return now;
          });
    }

    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      assertThat(threads.invokeAll(callers)).extracting(Future::resultNow).containsOnly(now);
    }
    assertThat(open().usage(bucket))
        .isEqualTo(new Usage(List.of(32 * 200 * 2.0), 0, 0, OptionalDouble.empty()));
  }

  /** Has eight granted units settled as three each, while a ninth grant is held up in its turn. */
  private List<Future<Long>> amendDuringAGrant(Bucket bucket, Runnable inEachTurn)
      throws IOException {
    List<FutureTask<Long>> amendments = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      long countedAt = grant(store, bucket, 1);
      amendments.add(new FutureTask<>(() -> store.amend(bucket, countedAt, 1, 3, true)));
    }
    CompletableFuture<Void> allQueued = new CompletableFuture<>();
    duringTurn =
        () -> {
          allQueued.join();
          inEachTurn.run();
        };
    try {
      startUntilItWaits(new FutureTask<>(() -> grant(store, bucket, 1)));
      advance(MILLI);
      amendments.forEach(FileStoreTest::startUntilItWaits);
    } finally {
      allQueued.complete(null);
    }
    return List.copyOf(amendments);
  }

  private static void startUntilItWaits(Runnable task) {
    Thread thread = Thread.ofPlatform().start(task);
    Rig.until(() -> thread.getState() == Thread.State.WAITING);
  }

  private void assertReported(byte[] contents) throws IOException {
    Files.write(journal(), contents);
    try (LimitStore reader = newStore()) {
      assertThatIOException()
          .isThrownBy(() -> ask(reader, rate(1, DAY), 1))
          .withMessageContaining(journal().toString());
      assertThatIOException().isThrownBy(() -> reader.usage(rate(1, DAY)));
    }
    assertThat(journal()).hasBinaryContent(contents);
  }

  private void deleteFolder() throws IOException {
    for (Path file : files()) {
      Files.delete(file);
    }
    Files.delete(dir());
  }

  private void sleep(long micros) {
    advance(micros);
    asleep += micros;
  }

  private void reboot() {
    boot++;
    bootedAt = now;
    asleep = 0;
  }

  private Path dir() {
    return temp.resolve("state");
  }

  private Path journal() {
    return dir().resolve("limits.journal");
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(dir())) {
      return files.toList();
    }
  }

  private static String permissions(Path path) {
    try {
      return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
