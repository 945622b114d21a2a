package org.hivemerge.it.engines;

import java.nio.file.Path;

/** Where the project's files are. */
final class Project {
  static final Path HOME = Path.of(System.getProperty("project.home")).normalize();
  static final Path JAR = HOME.resolve("bundle/target/hive-merge.jar");

  private Project() {}
}
