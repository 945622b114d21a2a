package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Columns;
import org.hivemerge.benchmarks.tables.Shape;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command for Spark's races. Each scenario has a Spark of its own. */
@Command(
    name = "spark",
    description = "Times Spark on transactional tables, against its other ways to do the same.")
public final class SparkBenchmark implements Callable<Integer> {
  /** What can be measured. */
  enum Scenario {
    SCANS,
    INSERT,
    MERGE,
    PARTITIONS,
    PLANNING,
    AUTO_CDC,
    FOOTPRINT,
    STREAM,
    SMALL_BATCHES,
    RIVALS,
    MIGRATE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Path home = Path.of(System.getProperty("project.home", ".")).toAbsolutePath();

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: scans and merge.")
  List<Scenario> scenarios = List.of(Scenario.SCANS, Scenario.MERGE);

  @Option(names = "--all", description = "Run all scenarios.")
  boolean all;

  @Option(names = "--scale", description = "1, the default, is a table of 1.3 million rows.")
  double scale = 1;

  @Option(
      names = "--shape",
      description = "The kind of data: ${COMPLETION-CANDIDATES}. Default: wide.")
  Shape shape = Shape.WIDE;

  @Option(names = "--runs", description = "Timed runs of each contender. Default: 3.")
  int runs = 3;

  @Option(names = "--folder", description = "Keep the generated tables here, for the next time.")
  @Nullable Path folder;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    if (scale <= 0 || runs < 1) {
      System.err.println("--scale and --runs must be above 0.");
      return CommandLine.ExitCode.USAGE;
    }
    List<Scenario> chosen = all ? List.of(Scenario.values()) : scenarios;
    try (EmbeddedHive hive =
            EmbeddedHive.startToMeasure(
                folder, home, Tuning.MEASUREMENT, chosen.contains(Scenario.STREAM));
        HiveSession session = hive.connect("benchmark")) {
      Workload workload = new Workload(new Bench(hive, session, home), scale, new Columns(shape));
      for (Scenario scenario : chosen) {
        try (EmbeddedSpark spark = start(scenario, hive)) {
          work(scenario, SparkSide.of(workload.bench(), spark.connect()), workload).run();
        }
      }
    }
    return CommandLine.ExitCode.OK;
  }

  private EmbeddedSpark start(Scenario scenario, EmbeddedHive hive) throws IOException {
    EmbeddedSpark.Launch launch = SparkMerge.launch(hive);
    if (scenario == Scenario.PLANNING) {
      launch.set("spark.sql.catalogImplementation", "hive");
    }
    if (List.of(Scenario.MERGE, Scenario.RIVALS, Scenario.SMALL_BATCHES, Scenario.MIGRATE)
        .contains(scenario)) {
      launch.withIcebergOf(
          home.resolve("testing/benchmarks/target/iceberg.jar"), hive.folder().resolve("iceberg"));
    }
    if (List.of(Scenario.RIVALS, Scenario.SMALL_BATCHES, Scenario.FOOTPRINT).contains(scenario)) {
      // No contender runs in Hive, so Spark gets both cores.
      launch.set("spark.master", "local[2]");
    }
    if (scenario == Scenario.RIVALS) {
      launch.withDelta(home);
    }
    if (scenario == Scenario.FOOTPRINT) {
      launch.javaOption(Footprint.HEAP).set("spark.sql.shuffle.partitions", "200");
      launch.set("spark.local.dir", hive.folder().resolve(Footprint.SCRATCH).toString());
    }
    SparkRelease release =
        scenario == Scenario.AUTO_CDC ? SparkRelease.SPARK4 : SparkRelease.SPARK3;
    return launch.start(home, release, hive.folder());
  }

  private Bench.Work work(Scenario scenario, SparkSide spark, Workload workload) {
    ReadRaces reads = new ReadRaces(spark, workload, runs);
    WriteRaces writes = new WriteRaces(spark, workload, runs);
    return switch (scenario) {
      case SCANS -> reads::scans;
      case INSERT -> writes::insert;
      case MERGE -> writes::merge;
      case PARTITIONS -> writes::partitions;
      case PLANNING -> reads::planning;
      case AUTO_CDC -> new AutoCdcRace(spark, workload, runs)::run;
      case FOOTPRINT -> new Footprint(spark, workload, runs)::run;
      case RIVALS -> new RivalRaces(spark, workload, runs)::run;
      case SMALL_BATCHES -> new StreamRace(spark, scale, runs)::run;
      case MIGRATE -> new MigrationRace(spark, workload, runs)::run;
      case STREAM -> new StreamRun(spark, scale)::run;
    };
  }
}
