package dev.sluice.core.job;

import static dev.sluice.core.Rig.PLACE;
import static dev.sluice.core.Rig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.core.Call;
import dev.sluice.core.CallOptions;
import dev.sluice.core.Rig;
import dev.sluice.core.time.FakeScheduler;
import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.NotFoundException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.node.ObjectNode;

class ResultCacheTest {
  @RegisterExtension final Rig rig = new Rig().set("http.pool-size", 1);

  private final FakeScheduler clock = rig.fakeClock();
  private final List<String> runs = new CopyOnWriteArrayList<>();
  private final CountDownLatch release = new CountDownLatch(1);

  @BeforeEach
  void addTools() {
    rig.cachedTool("kept", PLACE, Duration.ofMinutes(1), (text, job) -> look(text))
        .tool("plain", PLACE, (text, job) -> look(text))
        .tool(
            "block",
            PLACE,
            (text, job) -> {
              release.await();
              return "";
            });
  }

  @Test
  void aResultKeepsForAsLongAsItsToolSaysAndCallersCannotSpoilIt() throws Exception {
    ((ObjectNode) rig.call("kept", "a").get()).put("found", "spoiled");
    clock.advance(Duration.ofSeconds(59));
    assertThat(rig.call("kept", "a").get().get("found").stringValue()).isEqualTo("a");
    rig.call("kept", "b").get();
    clock.advance(Duration.ofSeconds(2));
    rig.call("kept", "a").get();

    assertThat(runs).containsExactly("a", "b", "a");
  }

  @Test
  void failuresAreNotKept() {
    failureOf(rig.call("kept", "missing"));
    failureOf(rig.call("kept", "missing"));

    assertThat(runs).hasSize(2);
  }

  @Test
  void theCacheIsBounded() {
    rig.set("cache.max-size", 10_000);
    for (int round = 0; round < 2; round++) {
      IntStream.range(0, 200).forEach(i -> rig.call("kept", "key " + i).join());
    }

    assertThat(runs.size()).isGreaterThan(350);
  }

  @Test
  void onlyToolsWhoseResultsKeepShareAJob() {
    rig.call("block");
    List<Call> calls =
        List.of(
            rig.call("kept", "k"),
            rig.call("kept", "k"),
            rig.call("plain", "p"),
            rig.call("plain", "p"));

    release.countDown();

    calls.forEach(Call::join);
    assertThat(runs).containsExactlyInAnyOrder("k", "p", "p");
  }

  @Test
  void aSharedJobStopsOnlyWhenItsLastCallerCancels() throws Exception {
    rig.call("block");
    Call first = rig.call("kept", "wanted");
    Call second = rig.call("kept", "wanted");
    List<Call> unwanted = List.of(rig.call("kept", "unwanted"), rig.call("kept", "unwanted"));

    first.cancel(true);
    unwanted.forEach(call -> call.cancel(true));
    release.countDown();

    assertThat(second.get().get("found").stringValue()).isEqualTo("wanted");
    assertThat(runs).containsExactly("wanted");
  }

  @Test
  void aSharedJobGoesAtItsMostUrgentCallersPriority() {
    rig.call("block");
    List<Call> rows =
        List.of("1", "2", "3").stream()
            .map(row -> rig.call("kept", row, CallOptions.batch("run")))
            .toList();

    rig.call("kept", "3", CallOptions.interactive("agent"));
    release.countDown();

    rows.forEach(Call::join);
    assertThat(runs).containsExactly("3", "1", "2");
  }

  @Test
  void eachCallerOfASharedJobKeepsItsOwnLongestWait() throws Exception {
    rig.call("block");
    Call first = rig.call("kept", "a", CallOptions.DEFAULT.withMaxWait(Duration.ofSeconds(5)));
    Call patient = rig.call("kept", "a");
    Call hasty = rig.call("kept", "a", CallOptions.DEFAULT.withMaxWait(Duration.ofSeconds(1)));

    clock.advance(Duration.ofSeconds(1));
    assertThat(failureOf(hasty).getCode()).isEqualTo(ErrorCode.BUSY);
    clock.advance(Duration.ofSeconds(4));
    assertThat(failureOf(first).getCode()).isEqualTo(ErrorCode.BUSY);
    release.countDown();

    assertThat(patient.get().get("found").stringValue()).isEqualTo("a");
  }

  @Test
  void aRowKeepsItsLongestWaitWhenAMoreUrgentCallerJoinsIt() throws Exception {
    rig.call("block");
    Call row = rig.call("kept", "a", CallOptions.batch("run").withMaxWait(Duration.ofSeconds(5)));
    Call urgent = rig.call("kept", "a");

    clock.advance(Duration.ofSeconds(5));
    assertThat(failureOf(row).getCode()).isEqualTo(ErrorCode.BUSY);
    release.countDown();

    assertThat(urgent.get().get("found").stringValue()).isEqualTo("a");
  }

  @Test
  void callersWhoOutlastTheFirstGoOnTogetherAndCanStillLeave() throws Exception {
    rig.call("block");
    Call first = rig.call("kept", "a", CallOptions.DEFAULT.withMaxWait(Duration.ofSeconds(1)));
    List<Call> patient = IntStream.range(0, 20).mapToObj(i -> rig.call("kept", "a")).toList();
    clock.advance(Duration.ofSeconds(1));
    failureOf(first);

    patient.subList(1, 20).forEach(call -> call.cancel(true));
    release.countDown();

    assertThat(patient.getFirst().get().get("found").stringValue()).isEqualTo("a");
  }

  private Object look(String text) throws NotFoundException {
    runs.add(text);
    if (text.equals("missing")) {
      throw new NotFoundException("No match.");
    }
    return Map.of("found", text);
  }
}
