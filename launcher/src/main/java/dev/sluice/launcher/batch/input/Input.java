package dev.sluice.launcher.batch.input;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.launcher.batch.input.Lines.Line;
import dev.sluice.launcher.cli.UsageException;
import dev.sluice.spi.error.InvalidInputException;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What {@code --in} names: a file, which is checked whole before a row is sent, or a pipe. */
public final class Input implements Closeable {
  private final String name;
  private final Optional<Format> format;
  private final Charset encoding;
  private final Mapping mapping;
  private final InputStream bytes;
  private final @Nullable FileChannel file;
  private final MessageDigest digest = newDigest();
  private @Nullable String sha256;

  private Input(
      String path,
      Charset encoding,
      Mapping mapping,
      InputStream bytes,
      @Nullable FileChannel file) {
    this.name = path.equals("-") ? "the input" : path;
    this.format = Format.ofFile(path);
    this.encoding = encoding;
    this.mapping = mapping;
    this.bytes = new DigestInputStream(bytes, digest);
    this.file = file;
  }

  /**
   * Opens a file, or stdin for {@code -}.
   *
   * @param whole whether a pipe is first read to its end, so that it can be surveyed like a file
   */
  public static Input open(String path, Charset encoding, Mapping mapping, boolean whole) {
    try {
      FileChannel file;
      if (!path.equals("-") && Files.isRegularFile(Path.of(path))) {
        file = new FileInputStream(path).getChannel();
      } else {
        InputStream pipe = path.equals("-") ? System.in : new FileInputStream(path);
        if (!whole) {
          return new Input(path, encoding, mapping, pipe, null);
        }
        file = FileChannel.open(Files.createTempFile("sluice", null), READ, WRITE, DELETE_ON_CLOSE);
        pipe.transferTo(Channels.newOutputStream(file));
      }
      return new Input(path, encoding, mapping, Channels.newInputStream(file), file);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public static UsageException unreadable(IOException cause) {
    return new UsageException("The input cannot be read: " + cause.getMessage() + "; check --in.");
  }

  public Mapping mapping() {
    return mapping;
  }

  /**
   * Reads a file through and counts its rows; a pipe is left unread. Refuses a file that cannot be
   * read or has no row that can be used.
   */
  public OptionalLong survey() throws IOException {
    if (file == null) {
      return OptionalLong.empty();
    }
    Rows rows = rows();
    long count = 0;
    long refused = 0;
    String firstRefusal = null;
    for (Row row = rows.next(); row != null; row = rows.next(), count++) {
      try {
        mapping.apply(row, rows.header());
      } catch (InvalidInputException e) {
        firstRefusal = refused++ == 0 ? e.getMessage() : firstRefusal;
      }
    }
    if (count > 0 && refused == count) {
      throw new UsageException("No row of %s can be used. %s".formatted(name, firstRefusal));
    }
    sha256 = checksumOfPass();
    return OptionalLong.of(count);
  }

  /** Returns the checksum of what was surveyed, if anything was. */
  public @Nullable String sha256() {
    return sha256;
  }

  /** Starts a pass. A pipe allows only one. */
  public Rows rows() throws IOException {
    if (file != null) {
      file.position(0);
      digest.reset();
    }
    Lines lines = new Lines(name, bytes, encoding);
    Line first = lines.peek();
    boolean json = first == null || first.text().stripLeading().startsWith("{");
    Format actual = format.orElse(json ? Format.JSONL : Format.CSV);
    if (actual == Format.JSONL) {
      return new JsonRows(lines);
    }
    Header header = new HeaderSearch(lines, mapping, actual).find();
    mapping.refuseForgottenBraces(header);
    return new TableRows(lines, header);
  }

  /** Confirms, after a pass, that it read what was surveyed. */
  public void requireUnchanged() {
    if (sha256 != null && !sha256.equals(checksumOfPass())) {
      throw new UsageException(name + " was changed during the run; begin again with --restart.");
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private String checksumOfPass() {
    return HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new AssertionError(everyJdkHasIt);
    }
  }
}
