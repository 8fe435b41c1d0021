package dev.sluice.core.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.sluice.core.SettingInfo;
import dev.sluice.core.SettingsException;
import dev.sluice.core.config.Binding.Missing;
import dev.sluice.spi.Default;
import dev.sluice.spi.Secret;
import dev.sluice.spi.http.HttpSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("HOME", "/home/ada", "KEY", "s3cret-$1", "PORT", "8080");

  @TempDir Path folder;

  record Zip(@JsonPropertyDescription("Where it answers") URI baseUrl, Secret apiKey) {}

  record Bucket(@Default("1") int concurrency) {}

  record Everything(
      @Nullable String text,
      @Default("7") int count,
      @Default("10MB") long size,
      Optional<Double> share,
      @Default("false") boolean loud,
      @Default("monday") DayOfWeek day,
      @Nullable URI url,
      @Nullable Path dir,
      @Nullable Secret token,
      @Default("50s") Duration maxWait,
      @Default("") List<String> hosts,
      @Default("1, 2") Set<Integer> ports,
      Bucket main,
      Map<String, Bucket> buckets) {}

  @Test
  void overridesBeatTheFileWhichBeatsTheDefaults() throws IOException {
    Settings settings =
        Settings.load(
            file("[http]\npool-size = 2\nmax-body = \"2KiB\""),
            Map.of("http.pool-size", 1, "http.max-body", 1, "http.contact", "ops"),
            Map.of("http.pool-size", "3"),
            Map.of());

    assertThat(settings.bind("http", HttpSettings.class))
        .isEqualTo(new HttpSettings(3, 2048, Optional.of("ops"), Optional.empty()));
  }

  @Test
  void readsEveryTypeAlikeFromTomlTextAndJavaValues() throws IOException {
    Everything expected =
        new Everything(
            null,
            7,
            64 << 20,
            Optional.of(0.5),
            true,
            DayOfWeek.FRIDAY,
            URI.create("http://h:8080"),
            Path.of("/home/ada/x"),
            null,
            Duration.ofMinutes(90),
            List.of("a", "b"),
            Set.of(1, 2),
            new Bucket(1),
            Map.of("a.b", new Bucket(4)));
    String toml =
        """
        [x]
        size = "64MiB"
        share = 0.5
        loud = true
        day = "friday"
        url = "http://h:${PORT}"
        dir = "~/x"
        max-wait = "1h30m"
        hosts = ["a", "b"]
        buckets."a.b".concurrency = 4
        """;
    Map<String, Object> text =
        Map.of(
            "x.size", "64 MiB",
            "x.share", ".5",
            "x.loud", "TRUE",
            "x.day", "FRIDAY",
            "x.url", "http://h:8080",
            "x.dir", "~/x",
            "x.max-wait", "1.5h",
            "x.hosts", "a, b",
            "x.buckets.\"a.b\".concurrency", "4");
    Map<String, Object> values =
        Map.of(
            "x.size", expected.size(),
            "x.share", 0.5,
            "x.loud", true,
            "x.day", expected.day(),
            "x.url", expected.url(),
            "x.dir", expected.dir(),
            "x.max-wait", expected.maxWait(),
            "x.hosts", expected.hosts(),
            "x.buckets", Map.of("a.b", Map.of("concurrency", 4)));

    assertThat(List.of(fromFile(toml), set(text), set(values)))
        .allSatisfy(each -> assertThat(each.bind("x", Everything.class)).isEqualTo(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF[http]\npool-size = 5\n",
        "# é\r\n\r\n[http]\r\n\tpool-size = 5  \r\n",
        "http.pool-size = 5"
      })
  void readsAFileAsEditorsSaveIt(String toml) throws IOException {
    assertThat(fromFile(toml).bind("http", HttpSettings.class).poolSize()).isEqualTo(5);
  }

  @Test
  void anEmptyFileSetsNothing() throws IOException {
    assertThat(fromFile("").bind("http", HttpSettings.class).poolSize()).isEqualTo(1000);
  }

  @Test
  void namesWhatIsWrongWithAFileWithoutQuotingIt() throws IOException {
    assertThatThrownBy(() -> fromFile("[zip]\napi-key = hunter2\n"))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining("at line 2")
        .hasMessageNotContaining("hunter2");
    Path wide = Files.writeString(folder.resolve("wide.toml"), "a = 1", UTF_16);
    assertThatThrownBy(() -> Settings.load(wide, Map.of(), Map.of(), Map.of()))
        .hasMessageContaining("save it as UTF-8");
    assertThatThrownBy(() -> Settings.load(folder.resolve("none"), Map.of(), Map.of(), Map.of()))
        .hasMessageContaining("does not exist");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x.cuont = 1                   | Unknown setting x.cuont; did you mean x.count?
          x.maxWait = "1s"              | did you mean x.max-wait?
          x.zebra = 1                   | use one of text, count
          x.buckets.a.concurency = 1    | did you mean x.buckets.a.concurrency?
          x.count = "many"              | x.count must be a whole number up to 2147483647, not many
          x.count = 1.5                 | x.count must be a whole number
          x.count = 3000000000          | x.count must be a whole number
          x.count = [1]                 | x.count must be a whole number
          x.text = 1.10                 | x.text must be text in quotes
          x.token = 424242              | x.token must be text in quotes; correct
          x.loud = "yes"                | true or false
          x.day = "someday"             | one of monday, tuesday
          x.max-wait = 50               | a duration like
          x.url = "me:424242@host"      | with its scheme
          x.url = "localhost:8080"      | with its scheme
          x.main = 3                    | x.main is a section
          x = 3                         | x is a section
          x.text = "${NOPE}"            | needs the environment variable NOPE
          """)
  void refusesAMistakeByName(String toml, String message) {
    assertThatThrownBy(() -> fromFile(toml).bind("x", Everything.class))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("424242");
  }

  @Test
  void aRecordMayRefuseItsValues() {
    assertThatThrownBy(() -> set(Map.of("http.pool-size", 0)).bind("http", HttpSettings.class))
        .isInstanceOf(SettingsException.class)
        .hasMessage("http.pool-size must be at least 1.");
  }

  @Test
  void namesEverythingThatIsMissing() {
    Binding<Zip> binding = set(Map.of("zip.api-key", "${NOPE}")).tryBind(List.of("zip"), Zip.class);

    assertThat(binding.value()).isNull();
    assertThat(binding.missing())
        .containsExactly(new Missing("zip.base-url", null), new Missing("zip.api-key", "NOPE"));
  }

  @Test
  void aRequiredSettingThatIsBlankIsMissing() {
    record Chat(String model, Secret apiKey) {}
    Settings settings = set(Map.of("chat.model", "", "chat.api-key", " "));

    assertThat(settings.tryBind(List.of("chat"), Chat.class).missing()).hasSize(2);
  }

  @Test
  void expandsVariablesOnceAndLetsThemBeEscaped() {
    Settings settings = set(Map.of("x.text", "$${KEY} ${KEY}", "other.text", "${NOPE}"));

    assertThat(settings.bind("x", Everything.class).text()).isEqualTo("${KEY} s3cret-$1");
  }

  @Test
  void learnsSecretsAndListsSettingsWithoutThem() {
    Settings settings =
        set(Map.of("zip.base-url", "https://me:p%40ssword@h/", "zip.api-key", "hunter2"));

    assertThat(settings.tryBind(List.of("zip"), Zip.class).settings())
        .containsExactly(
            new SettingInfo(
                "zip.base-url", "URL", true, null, "https://***@h/", "Where it answers"),
            new SettingInfo("zip.api-key", "secret", true, null, "***", null));
    assertThat(settings.secrets().redact("hunter2, p@ssword")).isEqualTo("***, ***");
  }

  @ParameterizedTest
  @CsvSource({
    "htp.pool-size, did you mean http.pool-size?",
    "pool-size, did you mean http.pool-size?",
    "zebra.stripes, 'one of the sections http, store'"
  })
  void refusesUnknownSections(String key, String advice) {
    Settings settings = set(Map.of(key, 1));
    settings.bind("http", HttpSettings.class);

    assertThatThrownBy(() -> settings.refuseUnknownSections(Set.of("http", "store")))
        .hasMessageContainingAll("Unknown setting " + key, advice);
  }

  @Test
  void listsSectionsWithOddNames() throws IOException {
    Settings settings = fromFile("[limits.\"a.b c\"]\nconcurrency = 2\n[limits.z]");

    assertThat(settings.sectionsUnder("limits")).containsExactly("a.b c", "z");
    assertThat(settings.tryBind(List.of("limits", "a.b c"), Bucket.class).value())
        .isEqualTo(new Bucket(2));
  }

  @Test
  void readsATablesKeysAsTheirDeclaredType() throws IOException {
    record Shop(Map<DayOfWeek, Integer> hours, Map<Integer, String> floors) {}

    assertThat(fromFile("x.hours.friday = 8\nx.floors.2 = 'toys'").bind("x", Shop.class))
        .isEqualTo(new Shop(Map.of(DayOfWeek.FRIDAY, 8), Map.of(2, "toys")));
    assertThatThrownBy(() -> fromFile("x.hours.someday = 8").bind("x", Shop.class))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("x.hours.someday", "one of monday, tuesday");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "5", "-1s", "1 fortnight", "1s later", "999999999999d"})
  void refusesWhatIsNoDuration(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("is not a duration");
  }

  private static Settings set(Map<String, Object> overrides) {
    return Settings.load(null, Map.of(), overrides, ENVIRONMENT);
  }

  private Settings fromFile(String toml) throws IOException {
    return Settings.load(file(toml), Map.of(), Map.of(), ENVIRONMENT);
  }

  private Path file(String toml) throws IOException {
    return Files.writeString(folder.resolve("sluice.toml"), toml);
  }
}
