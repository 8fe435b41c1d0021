package dev.sluice.plugin.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.error.ErrorCode;
import dev.sluice.spi.error.InvalidInputException;
import dev.sluice.spi.error.LLMReadableCheckedException;
import dev.sluice.spi.http.BodyReader;
import dev.sluice.spi.http.HttpReply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.HttpStatus;

/**
 * A flat folder in which a file appears only when it is whole, and is never replaced.
 *
 * <p>Any number of threads and processes may save into it at once.
 */
public final class DownloadFolder {
  private static final int LONGEST_NAME = 255;

  /**
   * No paths, no hidden files, and nothing that makes a name look like another or opens a device.
   */
  private static final Pattern UNSAFE =
      Pattern.compile(
          "^[.\\s]|[.\\s]$|[/\\\\:\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u2069]"
              + "|(?i:^(con|prn|aux|nul|com\\d|lpt\\d)(\\.|$))");

  private final Path folder;
  private final AtomicBoolean swept = new AtomicBoolean();

  /** Takes a folder that is made when the first file comes. */
  public DownloadFolder(Path folder) {
    this.folder = folder.toAbsolutePath();
  }

  /**
   * Returns a reader that saves a body under this name. Where the name is taken, the reader
   * succeeds if the contents are the same.
   */
  public BodyReader<SavedFile> saverFor(String name) throws LLMReadableCheckedException {
    Path target;
    try {
      checkName(name);
      target = folder.resolve(name);
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException(e.getMessage() + ".");
    }
    prepare();
    return (head, body) -> save(head, body, target);
  }

  static void checkName(String name) {
    if (name.isEmpty()
        || name.getBytes(UTF_8).length > LONGEST_NAME
        || UNSAFE.matcher(name).find()) {
      throw new IllegalArgumentException(
          "name must be a plain file name like report.pdf: up to %s bytes, without / \\ : or control characters, with no dot or space at either end, and no device's name"
              .formatted(LONGEST_NAME));
    }
  }

  private void prepare() throws LLMReadableCheckedException {
    try {
      Files.createDirectories(folder);
      if (!Files.isWritable(folder)) {
        throw unusable("it is not writable");
      }
      if (!swept.getAndSet(true)) {
        PartialFile.deleteAbandoned(folder);
      }
    } catch (IOException e) {
      throw unusable(e.toString());
    }
  }

  private LLMReadableCheckedException unusable(String problem) {
    return new LLMReadableCheckedException(
        "Nothing can be saved in %s (%s); the operator must mend it, or set another download-dir."
            .formatted(folder, problem));
  }

  private SavedFile save(HttpReply head, InputStream body, Path target)
      throws IOException, LLMReadableCheckedException {
    if (head.status() != HttpStatus.SC_OK
        && head.status() != HttpStatus.SC_NON_AUTHORITATIVE_INFORMATION) {
      throw new LLMReadableCheckedException(
          ErrorCode.UPSTREAM,
          "The server answered %s, which is not a whole file, so nothing was saved; check the URL."
              .formatted(head.status()));
    }
    MessageDigest digest = sha256();
    try (PartialFile partial = PartialFile.in(folder)) {
      long bytes = partial.fill(new DigestInputStream(body, digest));
      if (!partial.publishAs(target) && !partial.hasContentOf(target)) {
        throw new InvalidInputException(
            "Something different is already saved as %s, and was kept; choose another name, or move it away."
                .formatted(target));
      }
      return new SavedFile(target.toString(), bytes, HexFormat.of().formatHex(digest.digest()));
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
