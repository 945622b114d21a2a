package org.hivemerge.benchmarks.spark;

import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;

/** The time and the disk that type 2 merges need, in a Spark with its default memory. */
record Footprint(SparkSide spark, Workload workload, int runs) {
  static final String HEAP = "-Xmx1g";
  static final String SCRATCH = "spark-scratch";

  void run() throws IOException, SQLException {
    String name = workload.name("footprint");
    String initial = spark.plainView(workload.initial());
    String increment = spark.plainView(workload.increment());
    String whole = spark.plainView(workload.wholeTable());
    Race race = new Race(spark.bench(), "The footprint of a merge in Spark");
    Format.ACID.renew(spark, name, RivalRaces.columnsOf(workload));
    measure(race, "first load", "SELECT * FROM " + initial, RivalRaces.FIRST_DAY);
    Bench.Work reset = Format.ACID.remember(spark, name);
    for (int run = 0; run < runs; run++) {
      for (Map.Entry<String, String> load :
          List.of(
              Map.entry("increment", increment),
              Map.entry("whole table", whole),
              Map.entry("whole table, computed", whole + " WHERE c1 <> ''"))) {
        reset.run();
        measure(race, load.getKey(), "SELECT * FROM " + load.getValue(), RivalRaces.DAY);
      }
    }
  }

  private void measure(Race race, String name, String query, String day)
      throws IOException, SQLException {
    // Spark deletes the files of a shuffle only once its JVM has collected that shuffle.
    spark.client().runJava("System.gc(); Thread.sleep(1000);");
    File scratch = spark.bench().folder().resolve(SCRATCH).toFile();
    long before = bytesIn(scratch);
    LongAccumulator peak = new LongAccumulator(Math::max, before);
    ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
    try {
      Future<?> unused =
          watch.scheduleAtFixedRate(
              () -> peak.accumulate(bytesIn(scratch)), 0, 250, TimeUnit.MILLISECONDS);
      race.time(
          name,
          () -> spark.mergeHistory(query, Format.ACID.table(workload.name("footprint")), day));
    } finally {
      watch.shutdownNow();
    }
    System.out.printf(
        "  %-24s %6d MB on the executor's disk%n", "", (peak.get() - before) / 1_000_000);
  }

  /** Files come and go meanwhile. */
  private static long bytesIn(File file) {
    File[] entries = file.listFiles();
    return entries == null ? file.length() : Stream.of(entries).mapToLong(Footprint::bytesIn).sum();
  }
}
