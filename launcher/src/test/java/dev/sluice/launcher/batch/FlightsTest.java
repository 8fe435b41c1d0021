package dev.sluice.launcher.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.core.Platform;
import dev.sluice.launcher.batch.input.Input;
import dev.sluice.launcher.batch.input.Mapping;
import dev.sluice.launcher.batch.progress.Outcome;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.launcher.cli.InputFields;
import dev.sluice.spi.JobResources;
import dev.sluice.spi.Plugin;
import dev.sluice.spi.PluginContext;
import dev.sluice.spi.Tool;
import dev.sluice.spi.error.ExternalServiceException;
import dev.sluice.spi.error.HttpErrorResponse;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.error.NotFoundException;
import dev.sluice.spi.http.AbstractApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Which failures stop a run, and which are left to their rows. */
class FlightsTest {
  private static final String FIXED = "fixed";
  private static final String ANY_HOST = "web";

  private final Queue<Integer> sent = new ConcurrentLinkedQueue<>();
  private Map<String, Object> settings = Map.of();
  private Policy policy = new Policy(false, false, false, false, Optional.empty());
  private Progress progress;
  @TempDir Path folder;

  record Numbered(int n) {}

  @BeforeEach
  void open() throws IOException {
    progress = Progress.temporary();
  }

  @AfterEach
  void close() throws IOException {
    progress.close();
  }

  @Test
  void wrongKeyStopsEarlyAndMarksNoRow() throws Exception {
    assertThat(run(5000, n -> status(FIXED, 401))).get().asString().contains("401");

    assertThat(sent).hasSizeLessThan(30);
    assertThat(progress.tally().ended()).isZero();
    assertThat(progress.standing(0).inFlight()).isFalse();
  }

  @Test
  void accountWithNoMoneyStopsAsEarlyAsAWrongKey() throws Exception {
    assertThat(run(5000, n -> status(FIXED, 402))).isPresent();

    assertThat(sent).hasSizeLessThan(30);
    assertThat(progress.tally().ended()).isZero();
  }

  @Test
  void wrongKeyOrDeadHostStopsATinyFileToo() throws Exception {
    assertThat(run(2, n -> status(FIXED, 403))).isPresent();
    assertThat(run(1, n -> unreachable(FIXED))).isPresent();
    assertThat(progress.tally().ended()).isZero();
  }

  @Test
  void tinyFileOfDeadLinksEnds() throws Exception {
    assertThat(run(3, n -> unreachable(ANY_HOST))).isEmpty();
    assertThat(progress.tally().of("upstream")).isEqualTo(3);
  }

  @Test
  void outageHalfwayLeavesTheRestToDo() throws Exception {
    assertThat(run(9000, n -> n < 1000 ? null : unreachable(FIXED))).isPresent();

    assertThat(progress.tally().of(Outcome.OK)).isPositive();
    assertThat(progress.standing(8999).hasEnded()).isFalse();
    assertThat(sent).hasSizeLessThan(6000);
  }

  @Test
  void scatteredRefusalsAndDeadHostsAreTheirRowsOwn() throws Exception {
    assertThat(
            run(
                3000,
                n -> n % 3 == 0 ? null : n % 3 == 1 ? status(FIXED, 403) : unreachable(ANY_HOST)))
        .isEmpty();

    assertThat(progress.tally().failed()).isEqualTo(2000);
    assertThat(sent).hasSize(3000).doesNotHaveDuplicates();
  }

  @Test
  void badStretchAtTheStartDoesNotStopTheGoodRowsAfterIt() throws Exception {
    assertThat(run(700, n -> n < 600 ? status(FIXED, 403) : null)).isEmpty();

    assertThat(progress.tally().failed()).isEqualTo(600);
    assertThat(sent).hasSize(700).doesNotHaveDuplicates();
  }

  @Test
  void rowsThatAreNotFoundNeverStopARun() throws Exception {
    assertThat(run(500, n -> status(FIXED, 404))).isEmpty();
    assertThat(progress.tally().of("not_found")).isEqualTo(500);
  }

  @Test
  void keepGoingEndsEveryRow() throws Exception {
    policy = new Policy(false, false, false, true, Optional.empty());

    assertThat(run(500, n -> status(FIXED, 401))).isEmpty();
    assertThat(progress.tally().of("unauthorized")).isEqualTo(500);
  }

  @Test
  void shortQueueFailsNoRow() throws Exception {
    settings = Map.of("admission.max-waiting", 5, "admission.max-running", 2);

    assertThat(run(200, n -> null)).isEmpty();
    assertThat(progress.tally().of(Outcome.OK)).isEqualTo(200);
  }

  @Test
  void errorWhileARowIsRecordedEndsTheRun() {
    Exception unrecordable =
        new NotFoundException("None.") {
          @Override
          public ObjectNode toJson() {
            throw new OutOfMemoryError("Java heap space");
          }
        };

    assertThatThrownBy(() -> run(1, n -> unrecordable)).hasMessageContaining("Java heap space");
  }

  @Test
  void slowRowHoldsUpNoOther() throws Exception {
    CountDownLatch others = new CountDownLatch(9999);
    IntFunction<Exception> firstIsLast =
        n -> {
          if (n == 0) {
            await().forever().until(() -> others.getCount() == 0);
          }
          others.countDown();
          return null;
        };

    assertThat(run(10_000, firstIsLast)).isEmpty();
    assertThat(progress.tally().of(Outcome.OK)).isEqualTo(10_000);
  }

  private Optional<LLMReadableCheckedException> run(int rows, IntFunction<Exception> failures)
      throws Exception {
    String text =
        IntStream.range(0, rows).mapToObj(String::valueOf).collect(joining("\n", "n\n", ""));
    Path file = Files.writeString(folder.resolve("in.csv"), text);
    Platform.Builder builder = Platform.builder().addPlugin(new Scripted(failures, sent));
    settings.forEach(builder::set);
    try (Platform platform = builder.build()) {
      Mapping mapping = new Mapping(new InputFields(platform.tool("row").inputSchema()), List.of());
      try (Input input = Input.open(file.toString(), UTF_8, mapping, true)) {
        Batch batch = Batch.of(platform, platform.tool("row"), input, new Shard(1, 1));
        try (Backlog backlog = new Backlog(batch, policy, progress)) {
          Flights flights = new Flights(batch, policy, progress, backlog);
          backlog.start();
          await()
              .pollInSameThread()
              .pollInterval(Duration.ofMillis(1))
              .forever()
              .until(() -> !flights.collect() && !flights.fill() && flights.isOver());
          return flights.conclude();
        }
      }
    }
  }

  private static Exception status(String service, int status) {
    return HttpErrorResponse.of(status, new HttpErrorResponse.Answer(service, "/", "", "", null));
  }

  private static Exception unreachable(String service) {
    return new ExternalServiceException(
        service, "/", ExternalServiceException.Kind.REFUSED, "refused", null);
  }

  /** A tool that is not safe to repeat, so that no failure waits for a retry. */
  private record Scripted(IntFunction<Exception> failures, Queue<Integer> sent)
      implements Plugin, Tool<Numbered, Numbered> {
    @Override
    public String getId() {
      return "scripted";
    }

    @Override
    public void register(PluginContext context) {
      context.addTool(this);
      context.addClient(
          new AbstractApiClient() {
            @Override
            protected String getServiceName() {
              return FIXED;
            }

            @Override
            protected String getBaseUrl() {
              return "http://127.0.0.1";
            }
          });
    }

    @Override
    public String getName() {
      return "row";
    }

    @Override
    public String getDescription() {
      return "Fails as it is told to.";
    }

    @Override
    public Class<Numbered> getInputType() {
      return Numbered.class;
    }

    @Override
    public Numbered execute(Numbered input, JobResources resources) throws Exception {
      sent.add(input.n());
      Exception failure = failures.apply(input.n());
      if (failure != null) {
        throw failure;
      }
      return input;
    }
  }
}
