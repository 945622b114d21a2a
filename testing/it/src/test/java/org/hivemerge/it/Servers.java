package org.hivemerge.it;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.Tuning;

/** Starts real servers of the release that the build chose. */
public final class Servers {
  public static final Path HOME =
      Path.of(System.getProperty("project.home")).toAbsolutePath().normalize();
  public static final Path JAR = HOME.resolve("bundle/target/hive-merge.jar");
  public static final HiveRelease RELEASE = HiveRelease.valueOf(System.getProperty("hive.release"));

  private static final Duration BETWEEN_CHORES = Duration.ofSeconds(90);

  /** A stock server allows 120, and a job has some more on HDFS and YARN than here. */
  private static final String MOST_COUNTERS = "112";

  private static EmbeddedHive shared;
  private static Instant nextChore;

  private Servers() {}

  /** The stock server that nearly all tests use. It ends with this JVM. */
  public static synchronized EmbeddedHive shared()
      throws IOException, InterruptedException, SQLException {
    if (shared == null) {
      shared = EmbeddedHive.startWithMetastore(HOME, RELEASE, Tuning.SMALL_DATA, with(Map.of()));
      nextChore = Instant.now().plus(BETWEEN_CHORES);
    }
    // Each statement of Hive 4 reads all transactions that no housekeeper has removed.
    if (RELEASE == HiveRelease.HIVE4 && Instant.now().isAfter(nextChore)) {
      Fault.FORGET.happen(shared);
      nextChore = Instant.now().plus(BETWEEN_CHORES);
    }
    return shared;
  }

  public static EmbeddedHive start(Map<String, String> settings)
      throws IOException, InterruptedException {
    return EmbeddedHive.start(HOME, RELEASE, Tuning.SMALL_DATA, with(settings));
  }

  private static Map<String, String> with(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("mapreduce.job.counters.max", MOST_COUNTERS);

    return all;
  }

  public static Path script(String name) {
    return HOME.resolve("scripts").resolve(name);
  }
}
