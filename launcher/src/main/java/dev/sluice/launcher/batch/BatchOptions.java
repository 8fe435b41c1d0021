package dev.sluice.launcher.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.launcher.batch.input.Format;
import dev.sluice.launcher.batch.input.Header;
import dev.sluice.launcher.batch.output.JsonLayout;
import dev.sluice.launcher.batch.output.Layout;
import dev.sluice.launcher.batch.output.TableLayout;
import dev.sluice.launcher.cli.UsageException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that say what a batch is. A run resumes only another with the same ones. */
final class BatchOptions {
  static final String PIPE = "-";

  @Parameters(index = "0", paramLabel = "TOOL", description = "A tool that 'sluice list' shows.")
  String tool = "";

  @Option(
      names = "--in",
      required = true,
      paramLabel = "FILE",
      description = "The rows, as CSV, TSV or JSON Lines; - for stdin.")
  String in = PIPE;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The results, as .csv, .tsv or .jsonl; - for stdout, which cannot resume.")
  @Nullable String out;

  @Option(
      names = "--map",
      paramLabel = "FIELD=TEXT",
      description = "Build a field from constants and {columns}. May be repeated.")
  List<String> maps = new ArrayList<>();

  @Option(names = "--encoding", paramLabel = "NAME", description = "The input's. Default: UTF-8.")
  String encoding = UTF_8.name();

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "The output's: csv, tsv or jsonl. Default: by its extension, else the input's.")
  @Nullable String format;

  @Option(
      names = "--shard",
      paramLabel = "K/N",
      description = "Take every Nth row, starting with the Kth.")
  String shard = "1/1";

  Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--encoding %s is not known; try windows-1252 or UTF-16.".formatted(encoding));
    }
  }

  /** Returns the output as it was typed, which is neither a folder nor the input. */
  String checkedOut() throws IOException {
    if (out == null || out.isEmpty()) {
      throw new UsageException("--out is missing; name a file for the results, or - for stdout.");
    }
    Path path = Path.of(out);
    if (!out.equals(PIPE) && Files.isDirectory(path)) {
      throw new UsageException("--out %s is a folder; name a file in it.".formatted(out));
    }
    if (writesFile() && Files.exists(path) && isInput(path)) {
      throw new UsageException(
          "--out %s is the input itself; name another file for the results.".formatted(out));
    }
    return out;
  }

  /** Returns whether the output is a file of its own, as against a pipe or a device. */
  boolean writesFile() {
    return out != null
        && !out.equals(PIPE)
        && !out.equals("/dev/stdout")
        && (Files.isRegularFile(Path.of(out)) || !Files.exists(Path.of(out)));
  }

  private Format outputFormat(@Nullable Header header) {
    if (format != null) {
      return Stream.of(Format.values())
          .filter(known -> known.name().equalsIgnoreCase(format))
          .findFirst()
          .orElseThrow(() -> new UsageException("--format must be csv, tsv or jsonl."));
    }
    Format same =
        header == null ? Format.JSONL : header.separator() == '\t' ? Format.TSV : Format.CSV;
    return Optional.ofNullable(out).flatMap(Format::ofFile).orElse(same);
  }

  Layout layout(Batch batch) {
    Header header = batch.rows().header();
    JsonNode schema = batch.tool().outputSchema();
    return switch (outputFormat(header)) {
      case JSONL -> new JsonLayout();
      case TSV -> new TableLayout('\t', header, schema);
      case CSV -> new TableLayout(csvSeparator(header), header, schema);
    };
  }

  /** Returns the job as the progress file keeps it. */
  JsonNode describe(Batch batch) {
    ObjectNode job = JsonNodeFactory.instance.objectNode();
    job.put("input", batch.input().sha256()).put("tool", tool);
    maps.stream().sorted().forEach(job.putArray("mapping")::add);
    return job.put("encoding", charset().name())
        .put("shard", Shard.parse(shard).toString())
        .put("format", outputFormat(batch.rows().header()).name().toLowerCase(Locale.ROOT));
  }

  /** It is the input's, but a tab only where the input has tabs and is itself named as CSV. */
  private char csvSeparator(@Nullable Header header) {
    char own = header == null ? ',' : header.separator();
    return own != '\t' || Format.ofFile(in).equals(Optional.of(Format.CSV)) ? own : ',';
  }

  private boolean isInput(Path path) throws IOException {
    Path input = Path.of(in.equals(PIPE) ? "/dev/stdin" : in);
    return Files.exists(input) && Files.isSameFile(input, path);
  }
}
