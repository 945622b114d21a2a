package org.hivemerge.sandbox;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A line of Hive that can be embedded: where the build put its jars, and the JVM it needs. */
public enum HiveRelease {
  HIVE3("3.1.3", "cli/runtimes/hive3"),
  HIVE4("4.0.1", "cli/runtimes/hive4");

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
  public List<Path> jars(Path home) throws IOException {
    return ChildJvm.jarsListedIn(buildFolder(home)).stream()
        .filter(jar -> !named(jar, CLASHING_JAR))
        .sorted(Comparator.comparing(jar -> named(jar, LOG4J_1_JAR)))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** The start of a command line that runs this release's classes. */
  List<String> java() throws IOException {
    return this == HIVE3 ? ChildJvm.java8() : ChildJvm.java();
  }

  private static boolean named(Path jar, Pattern name) {
    return name.matcher(String.valueOf(jar.getFileName())).matches();
  }
}
