package dev.sluice.launcher.batch.progress;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.launcher.cli.UsageException;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A locked file of {@linkplain Entry entries}, which any thread appends to and one thread reads.
 *
 * <p>Appends bypass the channel: jobs are interrupted, and that would close it and free the lock.
 */
final class Journal implements Closeable {
  private static final String FORMAT = "sluice-progress ";
  private static final String FIRST_LINE = FORMAT + "1\n";

  private final RandomAccessFile file;
  private LineReader reader;
  private long end;
  private long synced;
  private @Nullable IOException broken;

  /** Hears of an entry and where it lies. */
  interface Visitor {
    void visit(Entry entry, long offset) throws IOException;
  }

  private Journal(RandomAccessFile file) {
    this.file = file;
    this.reader = new LineReader(file.getChannel());
  }

  /** Opens or creates the file, and refuses one that is in use or is something else. */
  static Journal open(Path path) throws IOException {
    File name = path.toFile();
    boolean fresh = !name.exists();
    Journal journal = new Journal(new RandomAccessFile(name, "rw"));
    try {
      journal.lock(path);
      journal.checkFormat(path);
    } catch (IOException | UsageException e) {
      journal.close();
      throw e;
    }
    // It will hold all that the output does, and the output may be private.
    if (fresh && name.setReadable(false, false)) {
      name.setReadable(true, true);
    }
    return journal;
  }

  /** Opens a file that has no name, and so goes with the process. */
  static Journal temporary() throws IOException {
    return new Journal(scratchFile());
  }

  static RandomAccessFile scratchFile() throws IOException {
    Path path = Files.createTempFile("sluice", null);
    RandomAccessFile scratch = new RandomAccessFile(path.toFile(), "rw");
    Files.delete(path);
    return scratch;
  }

  /** Visits every sound entry, and cuts off a torn last line. */
  void recover(Visitor visitor) throws IOException {
    cutTo(Math.min(file.length(), visitFrom(FIRST_LINE.length(), visitor)));
  }

  /** Visits the sound entries from an offset on, and returns where the last whole line ends. */
  long visitFrom(long start, Visitor visitor) throws IOException {
    long offset = start;
    for (byte[] line = reader.lineAt(offset); line != null; line = reader.lineAt(offset)) {
      Entry entry = Entry.parse(line);
      if (entry != null) {
        visitor.visit(entry, offset);
      }
      offset += line.length;
    }
    return offset;
  }

  Entry read(long offset) throws IOException {
    byte[] line = reader.lineAt(offset);
    Entry entry = line == null ? null : Entry.parse(line);
    if (entry == null) {
      throw new IOException("the progress file was changed during the run");
    }
    return entry;
  }

  /** Returns the entry's offset. After one failure all fail, so nothing follows a torn line. */
  synchronized long append(Entry entry) throws IOException {
    if (broken != null) {
      throw new IOException(broken.getMessage(), broken);
    }
    byte[] line = entry.line();
    try {
      file.write(line);
    } catch (IOException e) {
      broken = e;
      throw e;
    }
    end += line.length;
    return end - line.length;
  }

  synchronized void clear() throws IOException {
    cutTo(0);
    file.write(FIRST_LINE.getBytes(US_ASCII));
    end = FIRST_LINE.length();
  }

  /** Has the disk keep what was appended, even through a loss of power. */
  void sync() throws IOException {
    long appended;
    synchronized (this) {
      appended = end;
    }
    if (appended != synced) {
      file.getFD().sync();
      synced = appended;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }

  private synchronized void cutTo(long length) throws IOException {
    file.setLength(length);
    file.seek(length);
    end = length;
    reader = new LineReader(file.getChannel());
  }

  private void lock(Path path) throws IOException {
    boolean locked;
    try {
      locked = file.getChannel().tryLock() != null;
    } catch (OverlappingFileLockException inThisProcess) {
      locked = false;
    }
    if (!locked) {
      throw new UsageException(
          "Another run is writing this output (it has locked %s); wait for it, or choose another --out."
              .formatted(path));
    }
  }

  private void checkFormat(Path path) throws IOException {
    byte[] start = new byte[(int) Math.min(file.length(), FIRST_LINE.length())];
    file.readFully(start);
    String found = new String(start, US_ASCII);
    if (!FIRST_LINE.startsWith(found)) {
      throw new UsageException(
          "%s was not written by %s; move it away, or choose another --out."
              .formatted(path, found.startsWith(FORMAT) ? "this version of Sluice" : "Sluice"));
    }
  }
}
