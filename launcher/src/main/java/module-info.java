import org.jspecify.annotations.NullMarked;

/** The front doors, each a thin user of the platform. */
@NullMarked
module dev.sluice.launcher {
  requires java.management;
  requires de.siegmar.fastcsv;
  requires dev.sluice.core;
  requires info.picocli;
  requires java.compiler;
  requires jdk.httpserver;
  requires tools.jackson.dataformat.toml;

  opens dev.sluice.launcher.author to
      info.picocli;
  opens dev.sluice.launcher.batch to
      info.picocli,
      dev.sluice.core;
  opens dev.sluice.launcher.cli to
      info.picocli,
      dev.sluice.core;
  opens dev.sluice.launcher.demo to
      info.picocli;
  opens dev.sluice.launcher.serve to
      info.picocli,
      dev.sluice.core;
  opens dev.sluice.launcher.serve.http to
      dev.sluice.core;
}
