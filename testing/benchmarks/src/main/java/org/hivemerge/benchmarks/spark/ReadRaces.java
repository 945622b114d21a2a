package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Partitioned;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;

/** Spark's reads of transactional tables, against its reads of plain ORC. */
record ReadRaces(SparkSide spark, Workload workload, int runs) {
  private static final String PLAIN = "plain ORC";
  private static final String TRANSACTIONAL = "transactional";
  private static final String DELETED = "id DIV 2 % 20 = 7";
  private static final String READ_ALL =
      "spark.table(\"%s\").write().format(\"noop\").mode(\"append\").save();";
  private static final String SUM = "SELECT count(*), sum(id), sum(length(c1)), sum(c2) FROM ";
  private static final int WARM_UP_SECONDS = 20;

  void scans() throws IOException, SQLException {
    String plain = spark.plainView(workload.initial());
    String whole = spark.transactionalCopy(workload, "copy");
    String thinned =
        spark.transactionalCopy(workload, "thinned", "DELETE FROM $table WHERE " + DELETED);
    String kept = " WHERE NOT (" + DELETED + ")";
    Map<String, String> tables = new LinkedHashMap<>();
    tables.put(PLAIN, plain);
    tables.put(TRANSACTIONAL, whole);
    tables.put("5% in delete files", thinned);
    List<Contender> wide = new ArrayList<>();
    List<Contender> narrow = new ArrayList<>();
    // The answers are compared for the rows that all three tables have.
    tables.forEach(
        (name, table) -> {
          wide.add(
              new Contender(
                  name,
                  () -> {},
                  () -> spark.client().runJava(READ_ALL.formatted(table)),
                  spark.digest(workload.columns().names(), table + kept)));
          narrow.add(
              new Contender(
                  name,
                  () -> {},
                  () -> spark.run(SUM + table),
                  () -> spark.run(SUM + table + kept)));
        });
    race("All columns", wide);
    race("Three columns", narrow);
  }

  /**
   * Times all that comes before a scan's first task. The plain table is in Spark's own metastore,
   * and is refreshed, as a table that others write must be.
   */
  void planning() throws IOException, SQLException {
    Partitioned tables = Partitioned.many(spark.bench(), workload.scale());
    String transactional = tables.target();
    String plain = "spark_catalog.default.plain_partitions";
    spark.run(
        "CREATE TABLE %s USING orc PARTITIONED BY (part) AS SELECT * FROM %s"
            .formatted(plain, transactional));
    // Listing in a job of its own is slower on one core.
    spark.run("SET spark.sql.sources.parallelPartitionDiscovery.threshold=1000000");
    String plan = "return spark.table(\"%s\").queryExecution().toRdd().getNumPartitions();";
    List<Contender> contenders = new ArrayList<>();
    for (String table : List.of(plain, transactional)) {
      contenders.add(
          new Contender(
              table.equals(plain) ? PLAIN : TRANSACTIONAL,
              () -> spark.run("REFRESH TABLE " + table),
              () -> spark.client().runJava(plan.formatted(table)),
              spark.digest("id, part", table)));
    }
    race("Planning a scan of " + tables.partitions() + " partitions", contenders);
  }

  private void race(String title, List<Contender> contenders) throws IOException, SQLException {
    Instant warm = Instant.now().plusSeconds(WARM_UP_SECONDS);
    while (Instant.now().isBefore(warm)) {
      for (Contender contender : contenders) {
        contender.work().run();
      }
    }
    Race race = new Race(spark.bench(), title);
    race.run(runs, contenders);
    race.report(PLAIN);
  }
}
