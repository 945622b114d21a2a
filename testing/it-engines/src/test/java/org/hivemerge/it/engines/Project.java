package org.hivemerge.it.engines;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Where the project's files are. */
final class Project {
  static final Path HOME = Path.of(System.getProperty("project.home")).normalize();
  static final Path JAR = HOME.resolve("bundle/target/hive-merge.jar");

  private Project() {}

  /** The class path of a module of runtimes/. */
  static String classpath(String runtime) throws IOException {
    String folder = runtime.startsWith("spark") ? "cli/runtimes/" : "testing/runtimes/";
    return Files.readString(HOME.resolve(folder + runtime + "/target/classpath.txt")).strip();
  }

  static List<Path> jars(String runtime) throws IOException {
    return Arrays.stream(classpath(runtime).split(File.pathSeparator, -1)).map(Path::of).toList();
  }
}
