package dev.sluice.core.limit.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One store's open files, and the locks that say whose turn it is and who is alive.
 *
 * <p>An interrupt closes a channel that reads, writes or waits, so bytes go through {@link
 * RandomAccessFile} and locks are only ever tried.
 *
 * <p>Closing any descriptor of a file drops all the process's locks on it. So a holder of slots
 * locks two things. Its own byte of the journal stops other stores in this JVM from looking
 * further, and its own lease file, which they therefore never open, stays locked when they close.
 */
final class StateFolder implements Closeable {
  private static final String JOURNAL = "limits.journal";
  private static final String LEASE_PREFIX = "lease-";
  private static final String PRIVATE = "rw-------";

  /** Locked bytes lie far beyond the contents, since on Windows a lock also bars reading. */
  private static final long TURN_BYTE = 1L << 40;

  private final Path path;
  private final RandomAccessFile file;
  private final @Nullable Object fileKey;
  private final Journal journal;
  private final long holder;
  private @Nullable FileChannel lease;

  private StateFolder(Path path, RandomAccessFile file, @Nullable Object fileKey, long holder) {
    this.path = path;
    this.file = file;
    this.fileKey = fileKey;
    this.journal = new Journal(path, file);
    this.holder = holder;
  }

  /** Returns a number for a new store, which is also the byte of the journal that it locks. */
  static long newHolder() {
    return ThreadLocalRandom.current().nextLong(TURN_BYTE + 1, 1L << 59);
  }

  static boolean lacksJournal(Path dir) {
    return Files.notExists(dir.resolve(JOURNAL));
  }

  /** Returns whether there is no journal yet, as opposed to a file where a folder must go. */
  static boolean isUnused(Path dir) {
    return lacksJournal(dir)
        && Stream.iterate(dir, Objects::nonNull, Path::getParent).noneMatch(Files::isRegularFile);
  }

  /** Puts a whole journal in place at one stroke, unless another process has just done so. */
  static void createJournal(Path dir, long holder, byte[] snapshot) throws IOException {
    if (!Files.isDirectory(dir)) {
      Files.createDirectories(dir, permitting(dir, "rwx------"));
    }
    Path draft = Files.createFile(dir.resolve(JOURNAL + "." + holder), permitting(dir, PRIVATE));
    try {
      try (OutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(Journal.startingWith(snapshot));
      }
      publish(draft, dir.resolve(JOURNAL));
    } catch (FileAlreadyExistsException e) {
      // The other one is as good: whoever knows more adds it on opening.
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static StateFolder open(Path dir, long holder) throws IOException {
    Path path = dir.resolve(JOURNAL);
    BasicFileAttributes before = Files.readAttributes(path, BasicFileAttributes.class);
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    if (before.size() > 0 && file.length() == 0) {
      // It was deleted in between, and opening it has made an empty one that would pass for damage.
      file.close();
      Files.deleteIfExists(path);
      throw new NoSuchFileException(path.toString());
    }
    return new StateFolder(path, file, before.fileKey(), holder);
  }

  long holder() {
    return holder;
  }

  Journal journal() {
    return journal;
  }

  /** Takes the turn to read and write the journal, or returns null if another process has it. */
  @Nullable FileLock tryTakeTurn() throws IOException {
    return file.getChannel().tryLock(TURN_BYTE, 1, false);
  }

  /** Returns the open journal's length, or nothing if it has been deleted or replaced. */
  OptionalLong lengthInPlace() throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      return Objects.equals(found.fileKey(), fileKey)
          ? OptionalLong.of(found.size())
          : OptionalLong.empty();
    } catch (NoSuchFileException e) {
      return OptionalLong.empty();
    }
  }

  long length() throws IOException {
    return file.length();
  }

  boolean hasLease() {
    return lease != null;
  }

  /** Shows this store to be alive until it closes or dies. */
  void takeLease() throws IOException {
    deleteLeasesOfTheDead();
    lease = FileChannel.open(leaseOf(holder), Set.of(CREATE, WRITE), permitting(path, PRIVATE));
    lease.tryLock();
    file.getChannel().tryLock(holder, 1, false);
  }

  /** Deletes a holder's lease file if it has closed or died, and returns whether it has. */
  boolean deleteLeaseIfDead(long other) throws IOException {
    if (other == holder || isAlive(other)) {
      return false;
    }
    Files.deleteIfExists(leaseOf(other));
    return true;
  }

  @Override
  public void close() throws IOException {
    try (file) {
      if (lease != null) {
        lease.close();
        Files.deleteIfExists(leaseOf(holder));
      }
    }
  }

  private void deleteLeasesOfTheDead() throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path.getParent())) {
      for (Path other : files) {
        String name = other.getFileName().toString();
        if (name.matches(LEASE_PREFIX + "[0-9]{13,18}")) {
          deleteLeaseIfDead(Long.parseLong(name.substring(LEASE_PREFIX.length())));
        }
      }
    }
  }

  private boolean isAlive(long other) throws IOException {
    try (FileLock itsByte = file.getChannel().tryLock(other, 1, false)) {
      return itsByte == null || isLocked(leaseOf(other));
    } catch (OverlappingFileLockException heldInThisJvm) {
      return true;
    }
  }

  private Path leaseOf(long someHolder) {
    return path.resolveSibling(LEASE_PREFIX + someHolder);
  }

  private static boolean isLocked(Path leaseFile) throws IOException {
    try (FileChannel channel = FileChannel.open(leaseFile, WRITE)) {
      return channel.tryLock() == null;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Only a link is sure never to replace a file; a move serves where there are no links. */
  private static void publish(Path draft, Path target) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (UnsupportedOperationException | FileSystemException e) {
      Files.move(draft, target);
    }
  }

  private static FileAttribute<?>[] permitting(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
