package dev.sluice.core.plugin;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A jar, or a folder of jars, as it was when it was looked at. It equals a later look for as long
 * as none of its files changes.
 *
 * @param name its name in the plugins folder
 */
record Source(String name, List<Jar> jars) {

  /** A file, with the attributes that tell when it has changed. */
  record Jar(Path path, Map<String, Object> stamp) {
    static Jar at(Path path) {
      // A copy may keep its size and its date, but nothing keeps the time of the last change.
      boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
      String attributes = unix ? "unix:size,ctime,ino" : "size,lastModifiedTime,creationTime";
      try {
        return new Jar(path, Files.readAttributes(path, attributes));
      } catch (IOException goneOrUnreadable) {
        return new Jar(path, Map.of());
      }
    }
  }

  /** Lists what is in the plugins folder, by name. A single jar stands for a folder of one. */
  static List<Source> in(Path directory) throws IOException {
    if (Files.isRegularFile(directory)) {
      return List.of(new Source(nameOf(directory), List.of(Jar.at(directory))));
    }
    List<Source> sources = new ArrayList<>();
    for (Path entry : entries(directory)) {
      List<Jar> jars = new ArrayList<>();
      if (Files.isDirectory(entry)) {
        addJarsIn(entry, jars);
        addJarsIn(entry.resolve("lib"), jars);
      } else if (isJar(entry)) {
        jars.add(Jar.at(entry));
      }
      if (!jars.isEmpty()) {
        sources.add(new Source(nameOf(entry), List.copyOf(jars)));
      }
    }
    return sources;
  }

  /** Returns the name without {@code .jar} or a version, for a plugin that gives no id. */
  String stem() {
    return name.replaceFirst("(?i)\\.jar$", "").replaceFirst("(?<=.)-\\d+\\.\\d.*", "");
  }

  private static void addJarsIn(Path folder, List<Jar> jars) throws IOException {
    if (Files.isDirectory(folder) && Files.isReadable(folder)) {
      entries(folder).stream().filter(Source::isJar).map(Jar::at).forEach(jars::add);
    }
  }

  /** Leaves out hidden files, such as a copy in progress or the {@code ._} files of macOS. */
  private static List<Path> entries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> visible =
        Files.newDirectoryStream(folder, entry -> !nameOf(entry).startsWith("."))) {
      visible.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    Collections.sort(entries);
    return entries;
  }

  private static boolean isJar(Path file) {
    return nameOf(file).toLowerCase(Locale.ROOT).endsWith(".jar");
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
