package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;

/**
 * A type 2 merge into each kind of table, against what a user of Spark would write by hand: an
 * INSERT for the first load, and then one MERGE on Iceberg or Delta. The sources are Parquet files.
 */
record RivalRaces(SparkSide spark, Workload workload, int runs) {
  private static final String OURS = "ours";
  private static final String BY_HAND = "rival";
  static final String FIRST_DAY = "2000-01-01";
  static final String DAY = "2026-01-01";

  void run() throws IOException, SQLException {
    new RivalRaces(spark, workload.tenth(), 1).race("Warming up: ");
    race("");
  }

  private void race(String prefix) throws IOException, SQLException {
    Map<String, Bench.Work> resets = new HashMap<>();
    String initial = spark.inParquet(workload, workload.initial());
    for (Format format : Format.values()) {
      List<Contender> loads =
          List.of(firstLoad(format, BY_HAND, initial), firstLoad(format, OURS, initial));
      Race race = new Race(spark.bench(), prefix + "First load into " + format);
      race.run(runs, loads);
      race.report(loads.get(0).name());
      for (String role : List.of(BY_HAND, OURS)) {
        resets.put(table(format, role), format.remember(spark, workload.name(role)));
      }
    }
    changes(prefix + "Increment in Spark", spark.inParquet(workload, workload.increment()), resets);
    changes(
        prefix + "Whole table in Spark", spark.inParquet(workload, workload.wholeTable()), resets);
  }

  private Contender firstLoad(Format format, String role, String source) {
    String table = table(format, role);
    String insert =
        "INSERT INTO %s SELECT *, DATE '%s', NULL FROM (%s)"
            .formatted(table, FIRST_DAY, hashed(source));
    return new Contender(
        (role.equals(OURS) ? "hive-merge, " : "INSERT, ") + format,
        () -> format.renew(spark, workload.name(role), columnsOf(workload)),
        role.equals(OURS) ? () -> merge(table, source, FIRST_DAY) : () -> spark.run(insert),
        digestOf(table));
  }

  private void changes(String title, String source, Map<String, Bench.Work> resets)
      throws IOException, SQLException {
    List<Contender> contenders = new ArrayList<>();
    for (Format format : List.of(Format.ICEBERG, Format.DELTA)) {
      String table = table(format, BY_HAND);
      contenders.add(
          new Contender(
              "MERGE, " + format,
              Objects.requireNonNull(resets.get(table)),
              () -> mergeByHand(table, source),
              digestOf(table)));
    }
    for (Format format : Format.values()) {
      String table = table(format, OURS);
      contenders.add(
          new Contender(
              "hive-merge, " + format,
              Objects.requireNonNull(resets.get(table)),
              () -> merge(table, source, DAY),
              digestOf(table)));
    }
    Race race = new Race(spark.bench(), title);
    race.run(runs, contenders);
    race.report(contenders.get(0).name());
  }

  /**
   * It compares keys and hashes alone, and keeps the few changed rows. The MERGE then gets each
   * changed row twice: once to close its version, and once without a key, to be inserted. The hints
   * spare it the shuffle of the source, and the sort of the target.
   */
  private void mergeByHand(String target, String source) throws SQLException {
    spark.run(
        """
        CACHE TABLE changed AS
        SELECT /*+ BROADCAST(t) */ s.*, t.id IS NOT NULL AS is_stored FROM (%s) s
        LEFT JOIN (SELECT id, row_hash FROM %s WHERE valid_to IS NULL) t ON t.id = s.id
        WHERE NOT t.row_hash <=> s.row_hash"""
            .formatted(hashed(source), target));
    spark.run(
        """
        MERGE INTO %s t
        USING (SELECT /*+ SHUFFLE_HASH(twice) */ * FROM (
          SELECT id AS closed, * FROM changed WHERE is_stored UNION ALL SELECT NULL, * FROM changed) twice) s
        ON t.id = s.closed AND t.valid_to IS NULL
        WHEN MATCHED THEN UPDATE SET valid_to = DATE '%s'
        WHEN NOT MATCHED THEN INSERT (%s, row_hash, valid_from, valid_to)
          VALUES (s.id, %s, s.row_hash, DATE '%2$s', NULL)"""
            .formatted(target, DAY, workload.columns().names(), workload.columns().each("s.@")));
    spark.run("DROP VIEW changed");
  }

  private void merge(String target, String source, String day) throws SQLException {
    spark.mergeHistory("SELECT * FROM " + source, target, day);
  }

  static String columnsOf(Workload workload) {
    return workload.columns().definitions().replace("TIMESTAMP", "TIMESTAMP_NTZ")
        + ", row_hash BIGINT, valid_from DATE, valid_to DATE";
  }

  private String hashed(String source) {
    return "SELECT *, xxhash64(%s) AS row_hash FROM %s"
        .formatted(workload.columns().names(), source);
  }

  private String table(Format format, String role) {
    return format.table(workload.name(role));
  }

  private Contender.Digest digestOf(String table) {
    return spark.digest(workload.columns().names() + ", valid_from, valid_to", table);
  }
}
