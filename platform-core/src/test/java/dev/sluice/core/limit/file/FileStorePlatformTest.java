package dev.sluice.core.limit.file;

import static dev.sluice.core.limit.contract.CountedService.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.Platform;
import dev.sluice.core.limit.contract.CountedService;
import dev.sluice.spi.error.BusyException;
import dev.sluice.spi.error.LimitStoreException;
import dev.sluice.spi.limit.LimitStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStorePlatformTest {
  private static final Duration PATIENT = Duration.ofSeconds(30);

  @AutoClose private final CountedService service = new CountedService();
  @TempDir Path dir;

  FileStorePlatformTest() throws IOException {}

  @Test
  void platformsShareADailyLimitThatOutlivesThem() throws Exception {
    try (Platform one = platform();
        Platform other = platform()) {
      assertThat(dir).isEmptyDirectory();
      call(one, PATIENT);
      call(other, PATIENT);
      call(one, PATIENT);
    }

    try (Platform later = platform()) {
      assertThatThrownBy(() -> call(later, PATIENT)).hasCauseInstanceOf(BusyException.class);
    }
    assertThat(service.arrivals()).isEqualTo(3);
  }

  @Test
  void nothingIsSentWhileTheFileIsDamaged() throws Exception {
    Path journal = Files.writeString(dir.resolve("limits.journal"), "");
    try (Platform platform = platform()) {
      assertThatThrownBy(() -> call(platform, Duration.ZERO))
          .hasCauseInstanceOf(LimitStoreException.class)
          .hasMessageContaining(journal.toString());
      assertThat(service.arrivals()).isZero();

      Files.delete(journal);
      call(platform, PATIENT);
    }
  }

  @Test
  void aFileInPlaceOfTheFolderIsNotReadAsNothingUsed() throws Exception {
    Path file = Files.createFile(dir.resolve("file"));

    for (Path folder : List.of(file, file.resolve("below"))) {
      try (LimitStore store = FileStore.open(folder)) {
        assertThatThrownBy(() -> store.keys("")).hasMessageContaining("writable folder");
      }
    }
  }

  private Platform platform() {
    return Platform.builder()
        .addPlugin(service)
        .set("store.type", "file")
        .set("store.dir", dir)
        .build();
  }
}
