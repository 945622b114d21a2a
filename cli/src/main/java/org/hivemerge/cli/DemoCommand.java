package org.hivemerge.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.Callable;
import org.hivemerge.cli.demo.Demo;
import org.hivemerge.cli.demo.IcebergDemo;
import org.hivemerge.cli.demo.SparkDemo;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.ServerFolder;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the demo on a Hive of its own. */
@Command(
    name = "demo",
    description =
        "Starts a real Hive in a temporary folder, and loads five releases of the time zone list"
            + " into it as type 2.")
final class DemoCommand implements Callable<Integer> {
  private static final HiveRelease HIVE = HiveRelease.HIVE4;
  private static final SparkRelease SPARK = SparkRelease.SPARK3;

  @Option(
      names = "--spark",
      description = "Starts a real Spark too, which runs a MERGE on one of Hive's tables.")
  private boolean usesSpark;

  @Option(
      names = "--iceberg",
      description = "Starts a real Spark and no Hive, and keeps a history in an Iceberg table.")
  private boolean usesIceberg;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    Path home = Home.checkout();
    if (usesIceberg) {
      mergeInIceberg(home);
    } else if (usesSpark) {
      mergeInSpark(home);
    } else {
      mergeInHive(home);
    }
    return Exit.OK;
  }

  private static void mergeInHive(Path home)
      throws IOException, InterruptedException, SQLException {
    announce("Hive " + HIVE.version());
    try (EmbeddedHive hive =
            EmbeddedHive.start(home, HIVE, Tuning.SMALL_DATA, Collections.emptyMap());
        HiveSession session = hive.connect("demo")) {
      new Demo(session, home, hive.folder(), System.out).run();
    }
    conclude("Hive has stopped and its folder is gone", "README.md");
  }

  private static void mergeInIceberg(Path home) throws IOException, SQLException {
    announce("Spark " + SPARK.version());
    try (ServerFolder folder = new ServerFolder();
        EmbeddedSpark spark =
            new EmbeddedSpark.Launch(Tuning.SMALL_DATA)
                .withIceberg(home, folder.root().resolve("warehouse"))
                .start(home, SPARK, folder.root())) {
      new IcebergDemo(spark.connect(), System.out).run();
    }
    conclude("Spark has stopped and its folder is gone", "docs/guides/iceberg-and-delta.md");
  }

  private static void mergeInSpark(Path home)
      throws IOException, InterruptedException, SQLException {
    announce("Hive " + HIVE.version() + " and Spark " + SPARK.version());
    try (EmbeddedHive hive =
            EmbeddedHive.startWithMetastore(home, HIVE, Tuning.SMALL_DATA, Collections.emptyMap());
        EmbeddedSpark spark = EmbeddedSpark.beside(hive, home, SPARK, Tuning.SMALL_DATA);
        HiveSession session = hive.connect("demo")) {
      new SparkDemo(session, spark.connect(), System.out).run();
    }
    conclude("Both have stopped and their folder is gone", "docs/guides/spark-sql.md");
  }

  private static void announce(String servers) {
    System.out.println("Starting " + servers + " on loopback, in a temporary folder");
  }

  private static void conclude(String ending, String guide) {
    System.out.printf("%n%s. For your own tables, see %s.%n", ending, guide);
  }
}
