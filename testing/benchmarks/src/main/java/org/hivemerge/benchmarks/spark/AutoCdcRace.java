package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;
import org.hivemerge.benchmarks.tables.Feed;

/** format("hive-merge") against Spark's own AUTO CDC. */
record AutoCdcRace(SparkSide spark, Workload workload, int runs) {
  /** It needs Spark 4. Both write transactional tables that start with the same rows. */
  void run() throws IOException, SQLException {
    Feed events = Feed.ofEvents(workload.incrementOfEvents());
    Contender ours = new SparkMerge(spark.client()).on(workload, events, 2);
    List<Contender> contenders = List.of(ours, autoCdc(events.table()));
    Race.warmUp(spark.bench(), contenders.subList(0, 1));
    Race race = new Race(spark.bench(), "Increment with a sequence, type 2, in Spark 4");
    race.run(runs, contenders);
    race.report(SparkMerge.NAME);
  }

  private Contender autoCdc(String source) throws IOException, SQLException {
    Bench bench = spark.bench();
    String target = workload.name("auto_cdc");
    String memory = workload.name("auto_cdc_memory");
    readEvents(workload.initial(), ", DATE '2000-01-01' AS changed_on");
    AutoCdc autoCdc =
        new AutoCdc(spark.client(), "events", "changed_on", Optional.empty(), "changed_on");
    bench.generated(
        target,
        () -> {
          autoCdc.createTarget(target);
          autoCdc.load(target);
        });
    bench.generated(memory, () -> autoCdc.createMemory(memory));
    readEvents(source, "");
    return new Contender(
        "AUTO CDC",
        () -> {
          bench.reset(target);
          bench.reset(memory);
        },
        () -> autoCdc.merge(target, memory, 1),
        () -> bench.run(workload.digest(target, "`__end_at` IS NULL")));
  }

  /** AUTO CDC wants the events in the very types of its target. */
  private void readEvents(String table, String more) throws SQLException {
    String columns = workload.columns().inSpark() + (more.isEmpty() ? ", changed_on" : more);
    spark.run(
        "CREATE OR REPLACE TEMPORARY VIEW events AS SELECT "
            + columns
            + " FROM "
            + spark.plainView(table));
  }
}
