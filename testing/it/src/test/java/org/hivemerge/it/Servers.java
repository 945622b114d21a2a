package org.hivemerge.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.Tuning;

/** Starts real servers of the release that the build chose. */
public final class Servers {
  public static final Path HOME =
      Path.of(System.getProperty("project.home")).toAbsolutePath().normalize();
  public static final Path JAR = HOME.resolve("bundle/target/hive-merge.jar");
  public static final Path PEERS = HOME.resolve("testing/runtimes/peers/target");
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
      shared =
          Boolean.getBoolean("mariadb")
              ? startWithMetastore(MariaDb.startForMetastore(), PEERS.resolve("mariadb.jar"))
              : startWithMetastore(Map.of());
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

  public static EmbeddedHive startWithMetastore(Map<String, String> settings, Path... libraries)
      throws IOException, InterruptedException {
    return EmbeddedHive.startWithMetastore(
        HOME, RELEASE, Tuning.SMALL_DATA, with(settings), libraries);
  }

  /** Compiles a test's sources against the server's jars, into a folder for its classpath. */
  public static Path compileForServer(Path folder, Class<?> test, String... sources)
      throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of("-proc:none", "-nowarn", "--release=8", "-d", folder.toString(), "-cp"));
    arguments.add(
        RELEASE.jars(HOME).stream()
            .map(Path::toString)
            .collect(Collectors.joining(":", folder + ":", "")));
    for (String source : sources) {
      arguments.add(Path.of(test.getResource(source).toURI()).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    return folder;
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
