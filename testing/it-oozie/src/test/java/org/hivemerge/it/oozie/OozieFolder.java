package org.hivemerge.it.oozie;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** The temporary home of an Oozie and its YARN: their settings, the sharelib, data and logs. */
final class OozieFolder {
  private final Path root = Files.createTempDirectory("hive-merge-oozie-");

  OozieFolder() throws IOException {}

  Path root() {
    return root;
  }

  Path hadoopConfiguration() {
    return root.resolve("conf/hadoop-conf");
  }

  /** What the hdfs command sees as /apps. */
  Path apps() {
    return root.resolve("apps");
  }

  Path scratch() {
    return root.resolve("tmp");
  }

  /** Keeps a JVM's files in this folder. Beeline keeps a history file in the user's home. */
  String javaOptions() {
    return "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=%1$s -Duser.home=%1$s".formatted(scratch());
  }

  /** Writes the settings, with each @NAME@ in them replaced by its value. */
  void configure(Map<String, String> placeholders) throws IOException {
    Files.createDirectories(hadoopConfiguration());
    Files.createDirectories(root.resolve("conf/action-conf"));
    Files.createDirectories(scratch());
    Files.createDirectories(apps());
    Files.writeString(root.resolve("conf/oozie-log4j.properties"), resource("/log4j.properties"));
    writeSite("oozie-site", root.resolve("conf"), placeholders);
    writeSite("core-site", hadoopConfiguration(), placeholders);
    writeSite("yarn-site", hadoopConfiguration(), placeholders);
  }

  /** Pastes XML into oozie-site.xml, as an administrator would. */
  void addToOozieSite(String properties) throws IOException {
    Path site = root.resolve("conf/oozie-site.xml");
    String end = "</configuration>";
    Files.writeString(site, Files.readString(site).replace(end, properties + end));
  }

  void addToSharelib(String library, List<Path> jars) throws IOException {
    Path folder = Files.createDirectories(root.resolve("sharelib").resolve(library));
    for (Path jar : jars) {
      Files.copy(jar, folder.resolve(jar.getFileName()));
    }
  }

  /** What a launcher wrote to its standard error, which is where Beeline reports. */
  String launcherErrors(String applicationId) throws IOException {
    StringBuilder errors = new StringBuilder();
    try (Stream<Path> logs = Files.walk(root.resolve("launcher-logs").resolve(applicationId))) {
      for (Path log : logs.filter(file -> file.endsWith("stderr")).sorted().toList()) {
        errors.append(Files.readString(log));
      }
    }
    return errors.toString();
  }

  void delete() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  private static void writeSite(String name, Path folder, Map<String, String> placeholders)
      throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(resource(name + ".properties")));
    Configuration site = new Configuration(false);
    for (String setting : settings.stringPropertyNames()) {
      site.set(fill(setting, placeholders), fill(settings.getProperty(setting), placeholders));
    }
    try (OutputStream file = Files.newOutputStream(folder.resolve(name + ".xml"))) {
      site.writeXml(file);
    }
  }

  private static String fill(String template, Map<String, String> placeholders) {
    String text = template;
    for (Map.Entry<String, String> placeholder : placeholders.entrySet()) {
      text = text.replace("@" + placeholder.getKey() + "@", placeholder.getValue());
    }
    return text;
  }

  private static String resource(String name) throws IOException {
    try (InputStream content = OozieFolder.class.getResourceAsStream(name)) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }
}
