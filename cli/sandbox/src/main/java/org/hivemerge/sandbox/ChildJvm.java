package org.hivemerge.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The parts of a command line that starts Hive or Spark. */
public final class ChildJvm {
  private static final String OPENED_PACKAGES =
      "java.io java.lang java.lang.invoke java.lang.reflect java.net java.nio java.time java.util"
          + " java.util.concurrent java.util.concurrent.atomic java.util.regex jdk.internal.ref"
          + " sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar";

  private ChildJvm() {}

  /** This JVM's own Java, with the packages open that both reach into. */
  public static List<String> java() {
    List<String> command = commandIn(System.getProperty("java.home"));
    for (String opened : OPENED_PACKAGES.split(" ", -1)) {
      command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    return command;
  }

  static List<String> java8() throws IOException {
    String home = System.getenv("JAVA8_HOME");
    if (home == null) {
      throw new IOException("Hive 3.1.3 runs on Java 8 only. Set JAVA8_HOME to a JDK 8.");
    }
    return commandIn(home);
  }

  /** The jars that a module in testing/runtimes has listed in its build folder. */
  public static List<Path> jarsListedIn(Path buildFolder) throws IOException {
    byte[] listed = Files.readAllBytes(buildFolder.resolve("classpath.txt"));
    return Arrays.stream(new String(listed, UTF_8).trim().split(File.pathSeparator, -1))
        .map(Paths::get)
        .collect(Collectors.toList());
  }

  /** The jar that holds the children's main classes. */
  public static Path ownClasses() throws IOException {
    try {
      return Paths.get(ChildJvm.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }

  private static List<String> commandIn(String home) {
    return new ArrayList<>(
        Arrays.asList(Paths.get(home, "bin", "java").toString(), "-Dfile.encoding=UTF-8"));
  }
}
