package dev.sluice.launcher.batch.progress;

import dev.sluice.spi.error.ErrorCode;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What has become of each row, in this run and those before it.
 *
 * <p>An outcome is appended the moment its row ends, in any order, so a slow row keeps no other in
 * memory. One method applies an entry, whether it is new or replayed. The monitor guards the state;
 * outcomes are read back by one thread only.
 */
public final class Progress implements Closeable {
  private static final String JOB = "job";
  private static final String SENT = "sent";
  private static final String UNSENT = "unsent";
  private static final String RETRY = "retry";
  private static final String FINISHED = "finished";

  /** The kinds of outcome, after the lack of one. */
  private static final List<String> KINDS =
      Stream.concat(
              Stream.of("", Outcome.OK, Outcome.UNSURE),
              Stream.of(ErrorCode.values()).map(ErrorCode::jsonName))
          .toList();

  private final Journal journal;
  private final Seal seal;
  private final RowIndex index = new RowIndex();
  private final long[] counts = new long[KINDS.size()];
  private @Nullable JsonNode job;
  private long retryOffset;
  private boolean finished;

  /**
   * Where a row stands.
   *
   * @param kind that of its outcome, or empty if it has none
   * @param offset where its outcome lies
   * @param inFlight whether it was started after that, by a tool that is not safe to repeat
   */
  public record Standing(String kind, long offset, boolean inFlight) {
    private static Standing unpack(long bits) {
      return new Standing(KINDS.get((int) (bits >> 1) & 0x7f), bits >> 8, (bits & 1) == 1);
    }

    private long pack() {
      return offset << 8 | (long) KINDS.indexOf(kind) << 1 | (inFlight ? 1 : 0);
    }

    private boolean hasFailed() {
      return hasEnded() && !kind.equals(Outcome.OK);
    }

    public boolean hasEnded() {
      return !kind.isEmpty();
    }
  }

  private Progress(Journal journal) {
    this.journal = journal;
    this.seal = new Seal(journal);
  }

  /** Takes a progress file for this process alone, and reads what it holds. */
  public static Progress open(Path path) throws IOException {
    Progress progress = new Progress(Journal.open(path));
    progress.journal.recover(progress::apply);
    return progress;
  }

  /** Returns progress that ends with the process. */
  public static Progress temporary() throws IOException {
    Progress progress = new Progress(Journal.temporary());
    progress.begin(JsonMapper.shared().createObjectNode());
    return progress;
  }

  public Seal seal() {
    return seal;
  }

  /** Returns what {@link #begin} was given, or null if the file is new. */
  public synchronized @Nullable JsonNode job() {
    return job;
  }

  /** Forgets everything, and starts on a job. */
  public synchronized void begin(JsonNode newJob) throws IOException {
    journal.clear();
    index.close();
    Arrays.fill(counts, 0);
    retryOffset = 0;
    finished = false;
    record(Entry.of(JOB, 0, JsonMapper.shared().writeValueAsBytes(newJob)));
  }

  /** Starts a round of retries, unless one was interrupted and so goes on. */
  public synchronized void beginRetries() throws IOException {
    if (retryOffset == 0) {
      record(Entry.of(RETRY, 0));
    }
  }

  /** Returns whether an outcome is older than the current round of retries. */
  public synchronized boolean isBeforeRetries(Standing standing) {
    return standing.offset() < retryOffset;
  }

  /** Notes that a row may take effect from now on. */
  public void sending(long row) throws IOException {
    record(Entry.of(SENT, row));
  }

  /** Notes that a row which was started turned out to have no effect. */
  public void unsent(long row) throws IOException {
    record(Entry.of(UNSENT, row));
  }

  public void end(long row, Outcome outcome) throws IOException {
    record(Entry.of(outcome.kind(), row, outcome.json()));
  }

  /** Notes that every row has ended and is in the output. */
  public void finish() throws IOException {
    record(Entry.of(FINISHED, 0));
  }

  public synchronized boolean isFinished() {
    return finished;
  }

  public synchronized Standing standing(long row) throws IOException {
    return Standing.unpack(index.get(row));
  }

  /** Returns a row's latest outcome, or null if it has none. */
  public @Nullable Outcome outcome(long row) throws IOException {
    Standing standing = standing(row);
    return standing.hasEnded()
        ? new Outcome(standing.kind(), journal.read(standing.offset()).body())
        : null;
  }

  /** Returns the outcome of the first row that failed, if one did. */
  public Optional<Outcome> firstFailure() throws IOException {
    if (tally().failed() == 0) {
      return Optional.empty();
    }
    long row = 0;
    while (!standing(row).hasFailed()) {
      row++;
    }
    return Optional.ofNullable(outcome(row));
  }

  public synchronized Tally tally() {
    Map<String, Long> byKind = new LinkedHashMap<>();
    for (int kind = 1; kind < counts.length; kind++) {
      if (counts[kind] > 0) {
        byKind.put(KINDS.get(kind), counts[kind]);
      }
    }
    return new Tally(byKind);
  }

  /** Has the disk keep all that was recorded. */
  public void sync() throws IOException {
    journal.sync();
  }

  @Override
  public synchronized void close() throws IOException {
    try (journal) {
      index.close();
    }
  }

  private synchronized void record(Entry entry) throws IOException {
    apply(entry, journal.append(entry));
  }

  private synchronized void apply(Entry entry, long offset) throws IOException {
    switch (entry.kind()) {
      case JOB -> job = JsonMapper.shared().readTree(entry.body());
      case Seal.START -> seal.startedAt(offset);
      case Seal.LINES -> {}
      case RETRY -> retryOffset = offset;
      case FINISHED -> retryOffset = 0;
      case SENT, UNSENT -> {
        Standing old = standing(entry.row());
        index.set(
            entry.row(), new Standing(old.kind(), old.offset(), entry.kind().equals(SENT)).pack());
      }
      default -> {
        counts[KINDS.indexOf(standing(entry.row()).kind())]--;
        counts[KINDS.indexOf(entry.kind())]++;
        index.set(entry.row(), new Standing(entry.kind(), offset, false).pack());
      }
    }
    finished = entry.kind().equals(FINISHED);
  }
}
