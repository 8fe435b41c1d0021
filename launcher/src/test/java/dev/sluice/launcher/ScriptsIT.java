package dev.sluice.launcher;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shell scripts. A stand-in JDK prints how it was started, one argument a line. */
class ScriptsIT {
  private static final Path CHECKOUT = Path.of(System.getProperty("sluice.checkout"));

  @RegisterExtension final Launcher sluice = new Launcher();

  @Test
  void javaHomeWinsAndArgumentsArriveUntouched() throws Exception {
    Path jdk = jdk("a jdk", "21.0.4");
    sluice.env("JAVA_HOME", jdk).env("JAVA_OPTS", "-Xmx64m  *").env("SLUICE_AOT", "on");

    Run run = sluice.run("run", "two words", "", "*");

    assertThat(run.out().lines())
        .startsWith(jdk.resolve("bin/java").toString())
        .containsSequence("-Xmx64m", "*")
        .endsWith("run", "two words", "", "*")
        .noneMatch(argument -> argument.matches(".*(AOT|aot\\*|AtExit).*"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"})
  void aHeapOrCollectorThatTheUserChoseIsNotContradicted(String variable) throws Exception {
    sluice.env("JAVA_HOME", jdk("a jdk", "21"));
    assertThat(sluice.run("serve").out()).contains("-Xms", "UseParallelGC");

    sluice.env(variable, "-Xmx64m -XX:+UseG1GC");
    assertThat(sluice.run("serve").out()).doesNotContain("-Xms", "UseParallelGC");
  }

  @Test
  void oldJavaHomeGivesWayToThePathAndThatToTheNewestInstalled() throws Exception {
    Path installed = jdk(".sdkman/candidates/java/99-tem", "99");
    Path onPath = jdk("on path", "21");
    sluice.env("JAVA_HOME", jdk("old", "1.8.0_402"));
    sluice.env("PATH", onPath.resolve("bin") + ":" + System.getenv("PATH"));
    assertThat(sluice.run().out()).startsWith(onPath.toString());

    jdk("on path", "17.0.15");
    assertThat(sluice.run().out()).startsWith(installed.toString());
  }

  @Test
  void withoutANewJdkItSaysWhatToInstall() throws Exception {
    Path copy = sluice.copyDistribution("copy");
    Files.writeString(
        copy.resolve("bin/jdk.sh"), "consider_installed_jdks() { :; }", StandardOpenOption.APPEND);
    Path old = jdk("old", "17.0.15");
    sluice.env("JAVA_HOME", old).env("PATH", old.resolve("bin") + ":" + System.getenv("PATH"));

    sluice.use(copy.resolve("bin/sluice")).run("demo").assertRefusal(2, "JDK 21", "install");
  }

  @Test
  void checkoutBuildsOnceAndAgainOnlyAfterAChange() throws Exception {
    Path checkout = checkoutWithStandInMaven();
    sluice.use(checkout.resolve("sluice"));

    List<Run> together = List.of(sluice.start("list"), sluice.start("list"));
    for (Run run : together) {
      assertThat(run.finish().out()).isEqualTo(checkout.resolve("plugins") + " list\n");
    }
    assertThat(together.get(0).err() + together.get(1).err()).containsOnlyOnce("maven ran");
    assertThat(sluice.run("list").err()).isEmpty();

    Files.setLastModifiedTime(
        checkout.resolve("launcher/target/sluice/lib"), FileTime.fromMillis(0));
    assertThat(sluice.run("list").err()).contains("maven ran");
  }

  @Test
  void aotCacheIsMadeInTheBackgroundUsedAndNeverStale() throws Exception {
    assumeTrue(Runtime.version().feature() >= 25, "The AOT cache needs JDK 25");
    Path copy = sluice.copyDistribution("my copy");
    // At the lowest priority, the maker could outlast the test on a loaded machine.
    Path nice = script("shims/nice", "shift 2; exec \"$@\"");
    sluice.env("PATH", nice.getParent() + ":" + System.getenv("PATH")).env("SLUICE_AOT", "on");
    Path folder = sluice.home().resolve(".cache/sluice");
    sluice.use(copy.resolve("bin/sluice"));

    assertThat(sluice.run("--version").assertExit(0).err()).isEmpty();
    await().atMost(Run.PATIENCE).until(() -> makerHasEnded(folder));
    assertThat(folder).isDirectoryContaining("glob:**.aot");
    assertThat(sluice.home().resolve(".local")).doesNotExist();

    Run cached = sluice.env("JAVA_OPTS", "-Xlog:class+load:stderr").run("--version").assertExit(0);
    assertThat(cached.err()).containsPattern("launcher.cli.Cli source: shared objects file");

    Files.createSymbolicLink(folder.resolve("lock"), Path.of("" + ProcessHandle.current().pid()));
    Files.writeString(copy.resolve("bin/sluice"), "# changed\n", StandardOpenOption.APPEND);
    assertThat(sluice.run("--version").err()).containsPattern("launcher.cli.Cli source: file:");
  }

  private static boolean makerHasEnded(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return false;
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.anyMatch(file -> file.getFileName().toString().contains(".aot"))
          && !Files.exists(folder.resolve("lock"), LinkOption.NOFOLLOW_LINKS);
    }
  }

  private Path checkoutWithStandInMaven() throws IOException {
    Path checkout = sluice.home().resolve("my checkout");
    for (String module : List.of("platform-core", "launcher", "plugins/geocoder")) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.createFile(checkout.resolve(module + "/pom.xml"));
    }
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createFile(checkout.resolve("plugins/pom.xml"));
    String bin = "launcher/src/main/dist/bin/";
    Files.createDirectories(checkout.resolve(bin));
    for (String file : List.of("sluice", bin + "jdk.sh", bin + "lock.sh")) {
      Files.copy(CHECKOUT.resolve(file), checkout.resolve(file), COPY_ATTRIBUTES);
    }
    script("launch", "echo \"$SLUICE_PLUGINS $*\"");
    script(
        "my checkout/mvnw",
        """
        echo maven ran
        rm -rf launcher/target
        mkdir -p launcher/target/sluice/bin launcher/target/sluice/lib
        cp ../launch launcher/target/sluice/bin/sluice
        """);
    return checkout;
  }

  private Path jdk(String folder, String version) throws IOException {
    script(folder + "/bin/java", "printf '%s\\n' \"$0\" \"$@\"");
    return sluice.write(folder + "/release", "JAVA_VERSION=\"" + version + "\"").getParent();
  }

  private Path script(String name, String body) throws IOException {
    return Files.setPosixFilePermissions(
        sluice.write(name, "#!/bin/sh\n" + body + "\n"),
        PosixFilePermissions.fromString("rwx------"));
  }
}
