package dev.sluice.launcher.batch;

import dev.sluice.launcher.batch.output.OutputFile;
import dev.sluice.launcher.batch.output.Sink;
import dev.sluice.launcher.batch.progress.Progress;
import dev.sluice.launcher.batch.progress.Seal;
import dev.sluice.launcher.cli.UsageException;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * An output with its progress, taken for this run alone.
 *
 * @param complete whether an earlier run finished it, and it is still as that run left it
 */
record Destination(Progress progress, Sink sink, boolean complete) implements Closeable {
  static Destination pipe(OutputStream stream) throws IOException {
    return new Destination(Progress.temporary(), new Sink.Pipe(stream), false);
  }

  /**
   * Takes a file, to begin it or to go on with it. Whatever it refuses, it leaves as it was.
   *
   * @param job all that decides what the rows and their outcomes are, by its name for people
   */
  static Destination file(Path path, JsonNode job, Policy policy) throws IOException {
    boolean existed = Files.exists(path);
    Path target = followLinks(path);
    Path progressFile = Path.of(target + ".progress");
    if (existed && Files.size(path) > 0 && !Files.exists(progressFile)) {
      throw new UsageException(
          "%s exists, and no progress file shows that Sluice wrote it; move it away, or choose another --out."
              .formatted(path));
    }
    Progress progress = null;
    OutputFile output = null;
    try {
      progress = Progress.open(progressFile);
      output = new OutputFile(path, progress.seal());
      return new Destination(
          progress, output, prepare(path, existed, progress, output, job, policy));
    } catch (IOException | RuntimeException e) {
      try (Closeable lock = progress;
          Closeable file = output) {
        if (output != null && !existed && Files.size(target) == 0) {
          Files.delete(target);
        }
        if (e instanceof FileNotFoundException) {
          throw new UsageException(
              "The output cannot be written: %s; check --out.".formatted(e.getMessage()));
        }
        throw e;
      }
    }
  }

  boolean isResumable() {
    return sink.canClear();
  }

  @Override
  public void close() throws IOException {
    try (progress) {
      sink.close();
    }
  }

  /** Returns the same before and after the file is created through a link. */
  private static Path followLinks(Path path) throws IOException {
    if (Files.isSymbolicLink(path) && Files.notExists(path)) {
      return followLinks(path.resolveSibling(Files.readSymbolicLink(path)));
    }
    return Files.exists(path) ? path.toRealPath() : path;
  }

  private static boolean prepare(
      Path path, boolean existed, Progress progress, OutputFile output, JsonNode job, Policy policy)
      throws IOException {
    Seal.State state = output.inspect();
    if (state == Seal.State.FOREIGN) {
      throw new UsageException(
          "%s was edited or replaced after Sluice wrote it; move it away, or choose another --out."
              .formatted(path));
    }
    JsonNode earlier = progress.job();
    if (earlier == null && progress.tally().ended() > 0 && !policy.restart()) {
      throw new UsageException(
          "%s cannot be resumed, because its progress file is damaged; choose another --out, or begin again with --restart."
              .formatted(path));
    }
    // Whoever took a finished output away wants new results, not the old ones once more.
    boolean takenAway = !existed && (progress.isFinished() || !job.equals(earlier));
    if (earlier == null || policy.restart() || (takenAway && !policy.retries())) {
      output.clear();
      progress.begin(job);
      return false;
    }
    List<String> changed =
        job.propertyNames().stream()
            .filter(part -> !job.get(part).equals(earlier.get(part)))
            .toList();
    if (!changed.isEmpty()) {
      throw new UsageException(
          "%s cannot be resumed, because the %s changed since it was begun; undo that, choose another --out, or begin again with --restart."
              .formatted(path, String.join(" and the ", changed)));
    }
    return progress.isFinished() && state == Seal.State.WHOLE;
  }
}
