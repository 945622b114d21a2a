package org.hivemerge.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A line of Hive that can be embedded: where the build put its jars, and the JVM it needs. */
public enum HiveRelease {
  HIVE3("3.1.3", "testing/runtimes/hive3"),
  HIVE4("4.0.1", "testing/runtimes/hive4");

  /** A second copy of Hadoop, and rival logging back ends. */
  private static final Pattern CLASHING_JAR =
      Pattern.compile("(hadoop-client-api|slf4j-reload4j|slf4j-log4j12|logback)-.*");

  /** Tez needs one class of Log4j 1, but Log4j 2's bridge must win for all the others. */
  private static final Pattern LOG4J_1_JAR = Pattern.compile("(reload4j|log4j)-1\\.2\\.\\d.*");

  private final String version;
  private final String module;

  HiveRelease(String version, String module) {
    this.version = version;
    this.module = module;
  }

  public String version() {
    return version;
  }

  Path buildFolder(Path home) {
    return home.resolve(module).resolve("target");
  }

  /** The server's and the client's jars, hive-exec first. */
  List<Path> jars(Path home) throws IOException {
    byte[] listed = Files.readAllBytes(buildFolder(home).resolve("classpath.txt"));
    return Arrays.stream(new String(listed, UTF_8).trim().split(File.pathSeparator, -1))
        .map(Paths::get)
        .filter(jar -> !named(jar, CLASHING_JAR))
        .sorted(Comparator.comparing(jar -> named(jar, LOG4J_1_JAR)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The start of a command line that runs this release's classes. */
  List<String> java() throws IOException {
    List<String> command = new ArrayList<>();
    if (this == HIVE3) {
      String java8 = System.getenv("JAVA8_HOME");
      if (java8 == null) {
        throw new IOException("Hive 3.1.3 runs on Java 8 only. Set JAVA8_HOME to a JDK 8.");
      }
      command.add(Paths.get(java8, "bin", "java").toString());
    } else {
      command.add(Paths.get(System.getProperty("java.home"), "bin", "java").toString());
      for (String opened :
          Arrays.asList(
              "java.io",
              "java.lang",
              "java.lang.reflect",
              "java.net",
              "java.nio",
              "java.time",
              "java.util",
              "java.util.concurrent",
              "java.util.concurrent.atomic",
              "java.util.regex",
              "sun.nio.ch")) {
        command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
      }
    }
    command.add("-Dfile.encoding=UTF-8");
    return command;
  }

  private static boolean named(Path jar, Pattern name) {
    return name.matcher(String.valueOf(jar.getFileName())).matches();
  }
}
