package dev.sluice.core.limit.file;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Why the file store cannot count, and what to do about it. */
public final class UnusableStoreException extends IOException {
  private static final String ELSEWHERE = "choose another folder with store.dir (--state).";

  private final boolean lasting;

  private UnusableStoreException(String message, boolean lasting, @Nullable IOException cause) {
    super(message, cause);
    this.lasting = lasting;
  }

  /** Returns whether it stays so until someone acts, so that waiting is of no use. */
  public boolean isLasting() {
    return lasting;
  }

  static UnusableStoreException damaged(Path file, String fault) {
    return new UnusableStoreException(
        ("the limit store %s is damaged (%s), so what was used is unknown. Delete the file to go"
                + " on; services may then get more than their limits until each window has passed.")
            .formatted(file, fault),
        true,
        null);
  }

  static UnusableStoreException newer(Path file, int version, int known) {
    return new UnusableStoreException(
        "the limit store %s has format version %d, but this Sluice reads %d. Upgrade Sluice, or %s"
            .formatted(file, version, known, ELSEWHERE),
        true,
        null);
  }

  static UnusableStoreException keyTooLong(int length, int longest) {
    return new UnusableStoreException(
        ("a bucket's name, with its service's, has %d characters, but the limit store takes %d."
                + " Shorten the input that it is made from.")
            .formatted(length, longest),
        true,
        null);
  }

  static UnusableStoreException locked(Path dir, int seconds) {
    return new UnusableStoreException(
        ("another process has kept the limit store in %s locked for %d s. If a Sluice process is"
                + " suspended, resume it or end it.")
            .formatted(dir, seconds),
        false,
        null);
  }

  static UnusableStoreException failed(Path dir, IOException cause) {
    return new UnusableStoreException(
        "the limit store in %s cannot be used (%s). Make it a writable folder with free space, or %s"
            .formatted(dir, describe(cause), ELSEWHERE),
        false,
        cause);
  }

  /** Some exceptions give the path as their message, and the fault only as their type. */
  private static String describe(IOException cause) {
    return cause.getMessage()
        + switch (cause) {
          case AccessDeniedException denied -> ": permission denied";
          case FileAlreadyExistsException inTheWay -> ": a file is in the way";
          case NoSuchFileException missing -> ": not found";
          default -> "";
        };
  }
}
