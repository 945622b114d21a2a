package org.hivemerge.it.oozie;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.hivemerge.embedded.EmbeddedHive;
import org.hivemerge.embedded.HiveRelease;
import org.hivemerge.embedded.Tuning;

/** The Hive and the Oozie that all tests share. They end with this JVM. */
final class Servers {
  static final Path HOME = Path.of(System.getProperty("project.home")).toAbsolutePath().normalize();

  private static EmbeddedHive hive;
  private static EmbeddedOozie oozie;

  private Servers() {}

  static synchronized EmbeddedHive hive() throws IOException, InterruptedException {
    if (hive == null) {
      hive = EmbeddedHive.start(HOME, HiveRelease.HIVE3, Tuning.SMALL_DATA, Map.of());
    }
    return hive;
  }

  static synchronized EmbeddedOozie oozie() throws IOException, InterruptedException {
    if (oozie == null) {
      oozie = EmbeddedOozie.start(HOME);
    }
    return oozie;
  }
}
