package dev.sluice.core.limit.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.limit.contract.SharedStoreContract;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Bucket.Window;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Verdict.Granted;
import dev.sluice.spi.limit.Verdict.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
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
            return now - bootedAt - asleep;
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
