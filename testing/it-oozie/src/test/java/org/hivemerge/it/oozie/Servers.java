package org.hivemerge.it.oozie;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.Tuning;

/** The Hive, the Oozie and the deployed scripts that all tests share. They end with this JVM. */
final class Servers {
  static final Path HOME = Path.of(System.getProperty("project.home")).toAbsolutePath().normalize();

  private static EmbeddedHive hive;
  private static EmbeddedOozie oozie;
  private static Path deployed;

  private Servers() {}

  static synchronized EmbeddedHive hive() throws IOException, InterruptedException {
    if (hive == null) {
      hive = EmbeddedHive.start(HOME, HiveRelease.HIVE3, Tuning.SMALL_DATA, Map.of());
    }
    return hive;
  }

  static synchronized EmbeddedOozie oozie() throws IOException, InterruptedException {
    if (oozie == null) {
      oozie = EmbeddedOozie.start(HOME, Example.RETRY_SETTING.text());
    }
    return oozie;
  }

  /** The copy of scripts/ with the jar, as the documented commands make it. */
  static synchronized Path deployed() throws IOException, InterruptedException {
    if (deployed == null) {
      oozie().terminal().run(Example.DEPLOY.text(), HOME, Map.of());
      deployed = oozie().apps().resolve("hive-merge");
    }
    return deployed;
  }
}
