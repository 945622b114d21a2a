package org.hivemerge.it;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.HiveRelease;
import org.hivemerge.embedded.Tuning;

/** Starts real servers of the release that the build chose. */
final class Servers {
  static final Path HOME = Path.of(System.getProperty("project.home")).toAbsolutePath().normalize();
  static final Path JAR = HOME.resolve("bundle/target/hive-merge.jar");
  static final HiveRelease RELEASE = HiveRelease.valueOf(System.getProperty("hive.release"));

  private static EmbeddedHive shared;

  private Servers() {}

  /** The stock server that nearly all tests use. It ends with this JVM. */
  static synchronized EmbeddedHive shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = start(Map.of());
    }
    return shared;
  }

  static EmbeddedHive start(Map<String, String> settings) throws IOException, InterruptedException {
    return EmbeddedHive.start(HOME, RELEASE, Tuning.SMALL_DATA, settings);
  }

  static Path script(String name) {
    return HOME.resolve("scripts").resolve(name);
  }
}
