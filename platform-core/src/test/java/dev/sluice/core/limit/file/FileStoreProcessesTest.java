package dev.sluice.core.limit.file;

import static dev.sluice.core.limit.contract.LimitStoreContract.ask;
import static dev.sluice.core.limit.contract.LimitStoreContract.bucket;
import static dev.sluice.core.limit.contract.LimitStoreContract.grant;
import static dev.sluice.core.limit.contract.LimitStoreContract.rate;
import static dev.sluice.core.limit.contract.LimitStoreContract.refused;
import static dev.sluice.core.limit.contract.LimitStoreContract.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sluice.core.limit.contract.Jvm;
import dev.sluice.spi.limit.Bucket;
import dev.sluice.spi.limit.Claim;
import dev.sluice.spi.limit.LimitStore;
import dev.sluice.spi.limit.Priority;
import dev.sluice.spi.limit.Verdict.Granted;
import dev.sluice.spi.limit.Verdict.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The file store on the real clock, shared with other processes that get killed. */
class FileStoreProcessesTest {
  private static final long DAY = TimeUnit.DAYS.toMicros(1);
  private static final Bucket ENDLESS = rate(Integer.MAX_VALUE, DAY);
  private static final Bucket ONE_SLOT = bucket("slot", 1);

  @TempDir Path dir;
  private LimitStore store;

  @BeforeEach
  void open() {
    store = FileStore.open(dir);
  }

  @AfterEach
  void close() throws IOException {
    store.close();
  }

  @Test
  void processesThatRaceForANewFolderGetExactlyTheLimit() throws IOException {
    try (Jvm a = start("spend", "5000");
        Jvm b = start("spend", "5000");
        Jvm c = start("spend", "5000")) {
      assertThat(List.of(a, b, c).stream().flatMap(jvm -> jvm.output().lines())).hasSize(5000);
    }
  }

  @Test
  void aKillAtAnyMomentLosesNoAcknowledgedGrant() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 6; round++) {
      double before = store.usage(ENDLESS).used().getFirst();
      long acknowledged = 1L + random.nextInt(3000);
      try (Jvm jvm = start("spend", Integer.toString(Integer.MAX_VALUE))) {
        for (int i = 0; i < acknowledged; i++) {
          assertThat(jvm.output().readLine()).isEmpty();
        }
        jvm.kill();
        acknowledged += jvm.output().lines().count();
      }

      assertThat(store.usage(ENDLESS).used().getFirst() - before)
          .isBetween(acknowledged + 0.0, acknowledged + 1.0);
    }
  }

  @Test
  void aSlotIsHeldWhileItsProcessLivesAndFreeOnceItIsKilled() throws IOException {
    try (Jvm jvm = start("lease")) {
      assertThat(jvm.output().readLine()).isEqualTo("ready");
      assertThat(ask(store, ONE_SLOT, 1)).isEqualTo(refused(Reason.CONCURRENCY, 0));
    }

    send(store, ONE_SLOT, 1);
    store.close();
    assertThat(dir.toFile().list()).containsExactly("limits.journal");
  }

  @Test
  void aProcessThatKeepsItsTurnIsReportedAndItsDeathEndsTheWait() throws IOException {
    send(store, ENDLESS, 1);
    try (Jvm jvm = start("stall")) {
      assertThat(jvm.output().readLine()).isEqualTo("ready");
      SharedLedgers waiter = new SharedLedgers(dir, new MachineClocks());
      long longAgo = System.nanoTime() - TimeUnit.MINUTES.toNanos(1);

      assertThatIOException()
          .isThrownBy(() -> waiter.inTurn(longAgo, Turn::now))
          .withMessageContainingAll(dir.toString(), "suspended");
      waiter.closeFiles();
    }
    send(store, ENDLESS, 1);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aWriteThatFindsNoRoomGrantsNothingAndDamagesNothing() throws IOException {
    List<String> smallFiles = List.of("sh", "-c", "ulimit -f 16 && exec \"$@\"", "sh");
    try (Jvm jvm = new Jvm(smallFiles, Other.class, dir.toString(), "spend", "1000000")) {
      List<String> lines = jvm.output().lines().toList();

      assertThat(lines.getLast()).contains(dir.toString(), "free space");
      assertThat(store.usage(ENDLESS).used()).containsExactly(lines.size() - 1.0);
    }
    send(store, ENDLESS, 1);
  }

  private Jvm start(String task, String... argument) throws IOException {
    return new Jvm(List.of(), Other.class, dir.toString(), task, String.join("", argument));
  }

  /** The other process. */
  static final class Other {
    public static void main(String[] arguments) {
      Path dir = Path.of(arguments[0]);
      try (LimitStore store = FileStore.open(dir)) {
        switch (arguments[1]) {
          case "spend" -> spend(store, rate(Long.parseLong(arguments[2]), DAY));
          case "lease" -> lease(store, dir);
          default -> new SharedLedgers(dir, new MachineClocks()).inTurn(0, turn -> stayReady());
        }
      } catch (IOException e) {
        System.out.println(e.getMessage());
      }
    }

    /** Prints an empty line for each grant. */
    private static void spend(LimitStore store, Bucket bucket) throws IOException {
      List<Claim> claims = List.of(new Claim(bucket, 1, 0));
      while (store.tryAcquire(claims, Priority.BATCH) instanceof Granted granted) {
        System.out.println();
        store.amend(bucket, granted.countedAt(), 1, 1, false);
      }
    }

    /** Takes the slot, and does all that could make a process lose its locks. */
    private static void lease(LimitStore store, Path dir) throws IOException {
      Thread.currentThread().interrupt();
      grant(store, ONE_SLOT, 1);
      try (LimitStore sibling = FileStore.open(dir)) {
        ask(sibling, ONE_SLOT, 1);
      }
      try (LimitStore sibling = FileStore.open(dir)) {
        send(sibling, bucket("another", 1), 1);
      }
      stayReady();
    }

    private static int stayReady() throws IOException {
      Thread.interrupted();
      System.out.println("ready");
      return System.in.read();
    }
  }
}
