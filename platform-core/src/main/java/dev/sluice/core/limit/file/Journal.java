package dev.sluice.core.limit.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The layout of the store's file: a header that points at a snapshot and the entries after it.
 *
 * <p>New bytes always go where the header does not point, and then one small write of the header
 * commits them. A process killed at any moment so leaves either the old state or the new, and any
 * byte that is missing or wrong is damage. The caller holds the file's lock.
 */
final class Journal {
  private static final byte[] MAGIC = "SLUICE-L".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 52;

  /** Entries may reach this size, or the snapshot's, before a new snapshot replaces them. */
  private static final int ENTRY_BYTES = 128 << 10;

  private final Path path;
  private final RandomAccessFile file;
  private final CRC32 checksum = new CRC32();

  /** The header up to which the caller has read; null if it must read everything. */
  private @Nullable Header known;

  /** Receives the checked bytes that are new to it. */
  interface Reader {
    void restore(byte[] snapshotAndEntries) throws IOException;

    void replay(byte[] entries) throws IOException;
  }

  Journal(Path path, RandomAccessFile file) {
    this.path = path;
    this.file = file;
  }

  /** Returns the whole of a new file. */
  static byte[] startingWith(byte[] snapshot) {
    return ByteBuffer.allocate(HEADER_BYTES + snapshot.length)
        .put(Header.of(snapshot, HEADER_BYTES).encode())
        .put(snapshot)
        .array();
  }

  /** Hands over what others have written. It comes before any write under the same lock. */
  void catchUp(long fileLength, Reader reader) throws IOException {
    Header before = known;
    known = null;
    Header header = readHeader(fileLength);
    if (before == null || before.snapshotId != header.snapshotId || before.end > header.end) {
      checksum.reset();
      reader.restore(readChecked(header.start, header));
    } else if (before.end < header.end) {
      reader.replay(readChecked(before.end, header));
    }
    known = header;
  }

  boolean needsSnapshot() {
    Header header = caughtUp();
    return header.end > header.limit();
  }

  void append(byte[] entries) throws IOException {
    Header header = caughtUp();
    checksum.update(entries);
    commit(header.extendedBy(entries.length, (int) checksum.getValue()), entries);
  }

  /** Replaces everything by a snapshot: at the front if it fits there, and else at the end. */
  void replace(byte[] snapshot) throws IOException {
    Header old = caughtUp();
    boolean fitsInFront = HEADER_BYTES + snapshot.length <= old.start;
    Header header = Header.of(snapshot, fitsInFront ? HEADER_BYTES : old.end);
    checksum.reset();
    checksum.update(snapshot);
    commit(header, snapshot);
    if (file.length() > 4 * header.limit()) {
      file.setLength(header.end);
    }
  }

  private void commit(Header header, byte[] lastBytes) throws IOException {
    known = null;
    file.seek(header.end - lastBytes.length);
    file.write(lastBytes);
    file.seek(0);
    file.write(header.encode());
    known = header;
  }

  private Header caughtUp() {
    if (known == null) {
      throw new IllegalStateException("the journal has not been read");
    }
    return known;
  }

  private Header readHeader(long fileLength) throws IOException {
    if (fileLength < HEADER_BYTES) {
      throw damaged(fileLength == 0 ? "it is empty" : "it is cut short");
    }
    byte[] bytes = read(0, HEADER_BYTES);
    if (!Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw damaged("it does not begin as a limit store does");
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).position(MAGIC.length);
    int version = in.getInt();
    if (version > VERSION) {
      throw UnusableStoreException.newer(path, version, VERSION);
    }
    Header header = new Header(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getInt());
    if (in.getInt() != crc(bytes, HEADER_BYTES - Integer.BYTES)) {
      throw damaged("its header fails its checksum");
    }
    if (fileLength < header.end) {
      throw damaged("it is cut short");
    }
    return header;
  }

  private byte[] readChecked(long from, Header header) throws IOException {
    byte[] bytes = read(from, Math.toIntExact(header.end - from));
    checksum.update(bytes);
    if ((int) checksum.getValue() != header.checksum) {
      throw damaged("its contents fail their checksum");
    }
    return bytes;
  }

  private byte[] read(long from, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(from);
    file.readFully(bytes);
    return bytes;
  }

  private UnusableStoreException damaged(String fault) {
    return UnusableStoreException.damaged(path, fault);
  }

  private static int crc(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  /** The snapshot lies from start to entries, and the checksum covers start to end. */
  private record Header(long snapshotId, long start, long entries, long end, int checksum) {
    static Header of(byte[] snapshot, long start) {
      long end = start + snapshot.length;
      return new Header(
          ThreadLocalRandom.current().nextLong(), start, end, end, crc(snapshot, snapshot.length));
    }

    Header extendedBy(int length, int newChecksum) {
      return new Header(snapshotId, start, entries, end + length, newChecksum);
    }

    /** Returns how far entries may reach. */
    long limit() {
      return entries + Math.max(ENTRY_BYTES, entries - start);
    }

    byte[] encode() {
      ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES).put(MAGIC).putInt(VERSION);
      out.putLong(snapshotId).putLong(start).putLong(entries).putLong(end).putInt(checksum);
      return out.putInt(crc(out.array(), out.position())).array();
    }
  }
}
