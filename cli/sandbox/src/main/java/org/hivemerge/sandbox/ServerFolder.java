package org.hivemerge.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that holds a server's configuration, data and log. */
public final class ServerFolder implements Closeable {
  private final Path root;
  private final boolean temporary;
  private @Nullable FileChannel lock;

  /** A temporary one. */
  public ServerFolder() throws IOException {
    root = Files.createTempDirectory("hive-merge-").toRealPath();
    temporary = true;
  }

  /** Takes a folder that is missing, empty, or an earlier server's. */
  ServerFolder(Path kept) throws IOException {
    root = Files.createDirectories(kept).toRealPath();
    temporary = false;
    try (Stream<Path> entries = Files.list(root)) {
      if (entries.findAny().isPresent() && !Files.exists(serverConfiguration())) {
        throw new IOException(root + " holds other files. Name a new folder.");
      }
    }
    Files.createDirectories(serverConfiguration());
    lock =
        FileChannel.open(
            serverConfiguration().resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      throw new IOException("Another server is running in " + root + ".");
    }
  }

  boolean isTemporary() {
    return temporary;
  }

  public Path root() {
    return root;
  }

  Path serverConfiguration() {
    return root.resolve("server-conf");
  }

  Path clientConfiguration() {
    return root.resolve("client-conf");
  }

  void configure(Map<String, String> overrides) throws IOException {
    copy("server-log4j2.properties", serverConfiguration(), "log4j2.properties");
    copy("client-log4j2.properties", clientConfiguration(), "log4j2.properties");
    Properties settings = new Properties();
    try (InputStream defaults = resource("server.properties")) {
      settings.load(defaults);
    }
    overrides.forEach(settings::setProperty);
    writeSite("hive-site.xml", settings);
  }

  /** In Hadoop's own file, because Tez opens local files without Hive's settings. */
  void useLocalFilesFor(Tuning tuning) throws IOException {
    Properties settings = new Properties();
    // By name, because only the server has Hadoop's classes.
    if (tuning == Tuning.SMALL_DATA) {
      String files = "org.hivemerge.sandbox.QuickLocalFiles";
      settings.setProperty("fs.file.impl", files + "$AsFileSystem");
      settings.setProperty("fs.AbstractFileSystem.file.impl", files + "$AsFileContext");
    } else {
      settings.setProperty("fs.file.impl", "org.hivemerge.sandbox.CountedLocalFiles");
    }
    writeSite("core-site.xml", settings);
  }

  Path jarOfOneClass(Path source, String entry) throws IOException {
    Path jar = root.resolve("one-class.jar");
    try (JarFile whole = new JarFile(source.toFile());
        InputStream content = whole.getInputStream(whole.getEntry(entry));
        JarOutputStream part = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
      part.putNextEntry(new JarEntry(entry));
      for (int next = content.read(); next >= 0; next = content.read()) {
        part.write(next);
      }
    }
    return jar;
  }

  Path emptyJar() throws IOException {
    Path jar = root.resolve("empty.jar");
    new JarOutputStream(Files.newOutputStream(jar), new Manifest()).close();
    return jar;
  }

  /** Deletes a temporary folder, and hands a kept one on to the next server. */
  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
      return;
    }
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** By hand, because Hive's all-in-one driver registers an XML writer that it does not hold. */
  private void writeSite(String fileName, Properties settings) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("<configuration>");
    for (String name : settings.stringPropertyNames()) {
      String value = settings.getProperty(name).replace("@FOLDER@", root.toString());
      lines.add(
          "<property><name>"
              + name
              + "</name><value>"
              + value.replace("&", "&amp;").replace("<", "&lt;")
              + "</value></property>");
    }
    lines.add("</configuration>");
    Files.write(Files.createDirectories(serverConfiguration()).resolve(fileName), lines);
  }

  private static void copy(String resource, Path folder, String name) throws IOException {
    try (InputStream content = resource(resource)) {
      Files.copy(
          content,
          Files.createDirectories(folder).resolve(name),
          StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static InputStream resource(String name) {
    return Objects.requireNonNull(ServerFolder.class.getResourceAsStream(name), name);
  }
}
