package dev.sluice.launcher.batch;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.tomakehurst.wiremock.WireMockServer;
import dev.sluice.launcher.Launcher;
import dev.sluice.launcher.Run;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BatchIT {
  private static final int CONCURRENCY = 4;
  private static final String HEADER = "id,address,latitude,longitude,name,attribution,error\n";

  @RegisterExtension final Launcher sluice = new Launcher();
  @RegisterExtension final Atlas atlas = new Atlas();
  private final CountDownLatch never = new CountDownLatch(1);
  private Path out;

  @BeforeEach
  void configure() throws IOException {
    out = sluice.home().resolve("out.csv");
    // No run lasts long enough to repay the optimizing compiler.
    sluice.env("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    sluice.configure(
        """
        plugins.geocoder.base-url = "%s"
        limits.geocoder.concurrency = %d
        """
            .formatted(atlas.url(), CONCURRENCY));
  }

  @Test
  void runKilledAtRandomPointsEndsAsAnUnbrokenOne() throws Exception {
    int rows = 1200;
    int kills = 5;
    Random random = new Random(6);
    writeRows(rows);
    Atlas.Conduct usual = address -> address.endsWith("7") ? 404 : 200;
    atlas.conduct = usual;
    sluice.run("batch", "geocode", "--in", "in.csv", "--out", "unbroken.csv").assertExit(1);
    atlas.asked.clear();

    for (int kill = 0; kill < kills; kill++) {
      CountDownLatch point = new CountDownLatch(1 + random.nextInt(rows / kills / 2));
      atlas.conduct =
          address -> {
            point.countDown();
            return usual.statusFor(address);
          };
      Run run = start();
      assertThat(point.await(Run.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      run.process().destroyForcibly().waitFor();
      try (RandomAccessFile file = new RandomAccessFile(out.toFile(), "rw")) {
        file.setLength(Math.max(0, file.length() - random.nextInt(40)));
      }
    }
    Run last = start().finish().assertExit(1);

    assertThat(out).hasSameBinaryContentAs(sluice.home().resolve("unbroken.csv"));
    assertThat(last.err()).contains("1,080 succeeded, 120 failed", "120 not_found");
    // A row frees its place a moment before it is recorded, so more than the limit may be in
    // flight.
    assertThat(atlas.asked).hasSizeLessThanOrEqualTo(rows + kills * CONCURRENCY * 3);
  }

  @Test
  void stopsOnASignalAndKeepsWhatEndedBehindASlowRow() throws Exception {
    writeRows(100);
    atlas.conduct = address -> address.equals("a1") ? hang() : 200;
    Run first = start().awaitErr("99/100 rows");

    start().finish().assertRefusal(2, "Another run");
    first.process().destroy();
    assertThat(first.finish().assertExit(3).err()).contains("1 still to do", "same command");

    atlas.conduct = address -> 200;
    atlas.asked.clear();
    start().finish().assertExit(0);
    assertThat(atlas.asked).containsExactly("a1");
    assertThat(out).hasContent(expected(100));
  }

  @Test
  void reportsAndDoesNotResendRowsInFlightOfAToolThatIsNotSafeToRepeat() throws Exception {
    writeRows(50);
    String[] command = post();
    atlas.conduct = address -> Set.of("a10", "a11").contains(address) ? hang() : 200;
    sluice.start(command).awaitErr("10/50 rows").process().destroyForcibly().waitFor();
    atlas.conduct = address -> 200;

    assertThat(sluice.run(with(command, "--retry-failed")).assertExit(1).err())
        .contains("48 succeeded", "2 rows in flight", "--resend-unsure");
    assertThat(atlas.asked).hasSize(50).doesNotHaveDuplicates();
    assertThat(Files.readAllLines(out).get(11)).startsWith("10,a10,,,,").contains("cancelled: ");

    sluice.run(with(command, "--resend-unsure")).assertExit(0);
    assertThat(atlas.asked).hasSize(52);
  }

  @Test
  void resendsRowsInFlightAtOnceWhenAskedTo() throws Exception {
    writeRows(5);
    String[] command = post();
    atlas.conduct = address -> address.equals("a1") ? hang() : 200;
    sluice.start(command).awaitErr("4/5 rows").process().destroyForcibly().waitFor();
    atlas.conduct = address -> 200;
    atlas.asked.clear();

    sluice.run(with(command, "--resend-unsure")).assertExit(0);
    assertThat(atlas.asked).containsExactly("a1");
  }

  @Test
  void resendsARefusedRowOnlyIfItMadeNoOtherRequest() throws Exception {
    String[] command = post();
    writeRows(3);
    atlas.conduct = address -> 401;
    assertThat(sluice.run(command).assertExit(3).err()).contains("0 failed, 3 still to do");
    atlas.conduct = address -> 200;
    sluice.run(command).assertExit(0);

    sluice.write("in.csv", "address\na and b\nc\n");
    atlas.asked.clear();
    atlas.conduct = address -> address.equals("a") ? 200 : 401;
    sluice.run(with(command, "--restart")).assertExit(3);
    atlas.conduct = address -> 200;
    assertThat(sluice.run(command).assertExit(1).err()).contains("1 succeeded", "1 unauthorized");
    assertThat(atlas.asked).containsExactlyInAnyOrder("a", "b", "c", "c");
  }

  @Test
  void wrongKeyStopsTheRunAndRetryingRedoesTheFailedRowsAlone() throws Exception {
    writeRows(300);
    atlas.conduct = address -> 401;
    assertThat(start().finish().assertExit(3).err()).contains("401", "0 failed, 300 still to do");
    assertThat(out).hasContent(HEADER);

    atlas.asked.clear();
    atlas.conduct =
        address ->
            switch (address) {
              case "a5" -> 404;
              case "a6" -> atlas.asked.stream().filter("a6"::equals).count() == 1 ? 502 : 200;
              default -> 200;
            };
    assertThat(start().finish().assertExit(1).err())
        .contains("299 succeeded", "1 not_found", "first failure: geocoder answered 404");
    Files.delete(out);

    atlas.asked.clear();
    atlas.conduct = address -> 200;
    start("--retry-failed").finish().assertExit(0);
    assertThat(atlas.asked).containsExactly("a5");
    assertThat(out).hasContent(expected(300));
  }

  @Test
  void resumesAfterAFullDisk() throws Exception {
    writeRows(1000);
    String script = Launcher.DISTRIBUTION.resolve("bin/sluice").toString();
    // The limit store's files are no part of this, and have their own tests.
    String limited =
        "ulimit -f 60; exec \"$0\" batch geocode --in in.csv --out out.csv --set store.type=memory";

    Run full = sluice.use(Path.of("/bin/sh")).run("-c", limited, script).assertExit(3);
    assertThat(full.err()).contains("cannot be written", "same command");
    sluice.use(Path.of(script));
    start().finish().assertExit(0);

    assertThat(out).hasContent(expected(1000));
    assertThat(atlas.asked).hasSizeLessThan(1100);
  }

  @Test
  void overwritesOnlyItsOwnOutputAndResumesOnlyTheSameJob() throws Exception {
    writeRows(3);
    sluice.write("out.csv", "mine\n");
    start("--restart").finish().assertRefusal(2, "out.csv exists");
    start("--out", "./in.csv").finish().assertRefusal(2, "the input itself");
    assertThat(out).hasContent("mine\n");

    Files.delete(out);
    start().finish().assertExit(0);
    assertThat(start().finish().assertExit(0).err()).contains("already complete");
    writeRows(2);
    start("--map", "address={id}").finish().assertRefusal(2, "the input and the mapping changed");
    assertThat(atlas.asked).hasSize(3);

    start("--restart").finish().assertExit(0);
    assertThat(out).hasContent(expected(2));
    sluice.write("out.csv", expected(2).replace("At a1", "My note"));
    start("--restart").finish().assertRefusal(2, "edited or replaced");
  }

  @Test
  void waitsForASpentQuotaAndSaysUntilWhen() throws Exception {
    writeRows(5);
    String quota = "--set=limits.geocoder.rate=3/day";

    Run dry = start(quota, "--dry-run").finish().assertExit(0);
    assertThat(dry.out()).startsWith("{\"address\":\"a0\"}\n");
    assertThat(dry.err()).contains("5 rows would be sent", "3/day", "24 h");
    assertThat(out).doesNotExist();

    Run waiting = start(quota).awaitErr("limit of 3/day until ");
    waiting.process().destroy();
    assertThat(waiting.finish().assertExit(3).err()).contains("3 succeeded, 0 failed");
    assertThat(start(quota, "--stop-after", "1s").finish().assertExit(3).err())
        .contains("--stop-after", "2 still to do");
    assertThat(atlas.asked).hasSize(3);
  }

  @Test
  void stopsWhenAModelsQuotaIsSpentForGood() throws Exception {
    writeRows(300);
    WireMockServer model = new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
    model.start();
    try {
      model.stubFor(
          any(anyUrl())
              .willReturn(jsonResponse("{\"error\": {\"type\": \"insufficient_quota\"}}", 429)));
      sluice.configure(
          "plugins.openai = {base-url = '%s', api-key = 'test-key', model = 'm'}"
              .formatted("http://127.0.0.1:" + model.port()));

      Run run =
          sluice.run(
              "batch", "openai_chat", "--in=in.csv", "--out=out.csv", "--map=prompt={address}");

      assertThat(run.assertExit(3).err()).contains("used up", "0 failed, 300 still to do");
      assertThat(model.getAllServeEvents()).hasSizeLessThan(12);
    } finally {
      model.stop();
    }
  }

  @Test
  void answersItsShardOfAPipeBeforeThePipeEnds() throws Exception {
    Run run = start("--in", "-", "--out", "-", "--shard", "2/2");
    run.process()
        .getOutputStream()
        .write("{\"address\":\"a\"}\n{\"id\":2,\"address\":\"b\"}\n".getBytes(UTF_8));
    run.process().getOutputStream().flush();

    await().atMost(Run.PATIENCE).until(() -> run.out().endsWith("\n"));
    assertThat(run.finish().assertExit(0).out())
        .isEqualTo(
            """
            {"input":{"id":2,"address":"b"},"result":{"latitude":1.5,"longitude":-2.5,"name":"At b"}}
            """);
  }

  /** Installs a tool that is not safe to repeat, and returns the command for it. */
  private String[] post() throws Exception {
    sluice.drop(PostPlugin.class);
    sluice.configure("plugins.post.base-url = '" + atlas.url() + "'\nlimits.post.concurrency = 2");
    return new String[] {"batch", "post", "--in", "in.csv", "--out", "out.csv"};
  }

  private int hang() throws InterruptedException {
    never.await();
    return 200;
  }

  private Run start(String... options) throws IOException {
    return sluice.start(
        with(new String[] {"batch", "geocode", "--in", "in.csv", "--out", "out.csv"}, options));
  }

  private static String[] with(String[] command, String... options) {
    return Stream.concat(Stream.of(command), Stream.of(options)).toArray(String[]::new);
  }

  private void writeRows(int rows) throws IOException {
    sluice.write("in.csv", "id,address\n" + lines(rows, "%1$d,a%1$d\n"));
  }

  private static String expected(int rows) {
    return HEADER + lines(rows, "%1$d,a%1$d,1.5,-2.5,At a%1$d,,\n");
  }

  private static String lines(int rows, String format) {
    return IntStream.range(0, rows).mapToObj(format::formatted).collect(joining());
  }
}
