package dev.sluice.launcher.batch.progress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.spi.error.NotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

class ProgressTest {
  private static final JsonNode JOB = JsonNodeFactory.instance.objectNode();

  @TempDir Path folder;

  @Test
  void keepsEveryWholeEntryWhereverItIsCut() throws IOException {
    Path path = folder.resolve("progress");
    long sent;
    long ended;
    try (Progress progress = Progress.open(path)) {
      progress.begin(JOB);
      progress.sending(1);
      sent = Files.size(path);
      progress.end(1, success("one"));
      ended = Files.size(path);
      progress.finish();
    }
    byte[] whole = Files.readAllBytes(path);

    for (int length = 0; length <= whole.length; length++) {
      Files.write(path, Arrays.copyOf(whole, length));
      try (Progress progress = Progress.open(path)) {
        assertThat(progress.standing(1).inFlight()).isEqualTo(length >= sent && length < ended);
        assertThat(progress.standing(1).hasEnded()).isEqualTo(length >= ended);
        assertThat(progress.isFinished()).isEqualTo(length == whole.length);
        if (progress.job() == null) {
          progress.begin(JOB);
        }
        progress.end(0, success("zero"));
      }
      try (Progress progress = Progress.open(path)) {
        assertThat(progress.outcome(0).json()).isEqualTo(success("zero").json());
      }
    }
  }

  @Test
  void losesOnlyTheDamagedEntry() throws IOException {
    Path path = folder.resolve("progress");
    try (Progress progress = Progress.open(path)) {
      progress.begin(JOB);
      progress.end(0, success("zero"));
      progress.end(1, success("one"));
    }
    Files.writeString(path, Files.readString(path).replace("zero", "hero"));

    try (Progress progress = Progress.open(path)) {
      assertThat(progress.outcome(0)).isNull();
      assertThat(progress.outcome(1)).isNotNull();
    }
  }

  @Test
  void findsTheLatestOutcomeOfRowsThatEndInAnyOrder() throws IOException {
    Random random = new Random(6);
    Map<Long, Outcome> expected = new HashMap<>();
    try (Progress progress = Progress.temporary()) {
      for (int i = 0; i < 3000; i++) {
        long row = random.nextInt(1000) * 777L;
        Outcome outcome =
            random.nextBoolean()
                ? success("x".repeat(i % 100 == 0 ? 100_000 : random.nextInt(300)))
                : Outcome.failure(JOB, new NotFoundException("None " + i));
        progress.end(row, outcome);
        expected.put(row, outcome);
      }

      for (Map.Entry<Long, Outcome> row : expected.entrySet()) {
        assertThat(progress.outcome(row.getKey()).json()).isEqualTo(row.getValue().json());
        assertThat(progress.outcome(row.getKey() + 1)).isNull();
      }
      assertThat(progress.tally().ended()).isEqualTo(expected.size());
      assertThat(progress.tally().failed())
          .isEqualTo(expected.values().stream().filter(o -> o.kind().equals("not_found")).count());
    }
  }

  @Test
  void leavesAnotherVersionAndAnotherFileAlone() throws IOException {
    Path newer = Files.writeString(folder.resolve("newer"), "sluice-progress 2\n");
    Path notes = Files.writeString(folder.resolve("notes"), "notes");

    assertThatThrownBy(() -> Progress.open(newer)).hasMessageContaining("this version of Sluice");
    assertThatThrownBy(() -> Progress.open(notes)).hasMessageContaining("not written by Sluice");
    assertThat(notes).hasContent("notes");
  }

  private static Outcome success(String result) {
    return Outcome.success(JOB, JsonNodeFactory.instance.stringNode(result));
  }
}
