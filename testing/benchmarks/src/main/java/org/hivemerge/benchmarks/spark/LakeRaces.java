package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;
import org.hivemerge.benchmarks.rig.Workload;

/**
 * A type 2 merge against a hand-written MERGE, on the same kind of Iceberg or Delta table. Both
 * tables mark deleted rows, and neither rewrites files.
 */
record LakeRaces(SparkSide spark, Workload workload, int runs, boolean isDelta) {
  private static final String BY_HAND = "hand-written MERGE";
  private static final String PLAIN_COPY = "CREATE TABLE AS SELECT";
  private static final String FIRST_DAY = "2000-01-01";
  private static final String DAY = "2026-01-01";

  void run() throws IOException, SQLException {
    String initial = inParquet(workload.initial());
    race("Increment", initial, inParquet(workload.increment()));
    race("Whole table", initial, inParquet(workload.wholeTable()));
  }

  /** The copy of a transactional table, against the plain statement that makes one. */
  void migrate() throws IOException, SQLException {
    String source = "acid.default." + spark.transactionalCopy(workload, "migrated");
    String copy = table("copy");
    String call = "CALL hive_merge.migrate(source => '%s', target => '%s', verify => %b)";
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put(
        PLAIN_COPY, "CREATE TABLE %s USING iceberg AS SELECT * FROM %s".formatted(copy, source));
    statements.put("migrate", call.formatted(source, copy, false));
    statements.put("migrate, with the comparison", call.formatted(source, copy, true));
    List<Contender> contenders = new ArrayList<>();
    statements.forEach(
        (name, statement) ->
            contenders.add(
                new Contender(
                    name,
                    () -> spark.run("DROP TABLE IF EXISTS " + copy + " PURGE"),
                    () -> spark.run(statement),
                    spark.digest(workload.columns().names(), copy))));
    Race.warmUp(spark.bench(), contenders);
    Race race = new Race(spark.bench(), "A copy in Iceberg");
    race.run(runs, contenders);
    race.report(PLAIN_COPY);

    Contender catchUp =
        new Contender(
            "migrate, after 1,000 updates",
            () -> spark.run("UPDATE " + source + " SET c1 = c1 WHERE id < 1000"),
            () -> spark.run(call.formatted(source, copy, false)),
            spark.digest(workload.columns().names(), copy));
    Race.warmUp(spark.bench(), List.of(catchUp));
    Race later = new Race(spark.bench(), "A later call");
    later.run(runs, List.of(catchUp));
    later.report(catchUp.name());
  }

  private void race(String load, String initial, String source) throws IOException, SQLException {
    String ours = table("ours");
    String theirs = table("by_hand");
    String hashed = "SELECT *, xxhash64(%s) AS row_hash".formatted(workload.columns().names());
    String fill = "INSERT INTO %s %s, DATE '%s', NULL FROM %s";
    List<Contender> contenders =
        List.of(
            new Contender(
                BY_HAND,
                () ->
                    renew(
                        theirs,
                        () -> spark.run(fill.formatted(theirs, hashed, FIRST_DAY, initial))),
                () -> mergeByHand(theirs, hashed + " FROM " + source),
                digestOf(theirs)),
            new Contender(
                SparkMerge.NAME,
                () -> renew(ours, () -> merge(ours, initial, FIRST_DAY)),
                () -> merge(ours, source, DAY),
                digestOf(ours)));
    if (load.equals("Increment")) {
      Race.warmUp(spark.bench(), contenders);
    }
    Race race = new Race(spark.bench(), load + ", type 2, on " + (isDelta ? "Delta" : "Iceberg"));
    race.run(runs, contenders);
    race.report(BY_HAND);
  }

  /**
   * It compares keys and hashes alone, and keeps the few changed rows. The MERGE then gets each
   * changed row twice: once to close its version, and once without a key, to be inserted.
   */
  private void mergeByHand(String target, String hashedSource) throws SQLException {
    spark.run(
        """
        CACHE TABLE changed AS
        SELECT s.*, t.id IS NOT NULL AS is_stored FROM (%s) s
        LEFT JOIN (SELECT id, row_hash FROM %s WHERE valid_to IS NULL) t ON t.id = s.id
        WHERE NOT t.row_hash <=> s.row_hash"""
            .formatted(hashedSource, target));
    spark.run(
        """
        MERGE INTO %s t
        USING (SELECT id AS closed, * FROM changed WHERE is_stored UNION ALL SELECT NULL, * FROM changed) s
        ON t.id = s.closed AND t.valid_to IS NULL
        WHEN MATCHED THEN UPDATE SET valid_to = DATE '%s'
        WHEN NOT MATCHED THEN INSERT (%s, row_hash, valid_from, valid_to)
          VALUES (s.id, %s, s.row_hash, DATE '%2$s', NULL)"""
            .formatted(target, DAY, workload.columns().names(), workload.columns().each("s.@")));
    spark.run("DROP VIEW changed");
  }

  private void merge(String target, String source, String day) throws SQLException {
    spark
        .client()
        .runJava(
            """
            spark.table("%s").write().format("hive-merge").option("target", "%s").option("key", "id")
                .option("scd", "2").option("as_of", "%s").mode("append").save();"""
                .formatted(source, target, day));
  }

  private void renew(String table, Bench.Work fill) throws IOException, SQLException {
    spark.run("DROP TABLE IF EXISTS " + table + (isDelta ? "" : " PURGE"));
    spark.run(
        "CREATE TABLE %s (%s, row_hash BIGINT, valid_from DATE, valid_to DATE) USING %s"
            .formatted(
                table,
                workload.columns().definitions().replace("TIMESTAMP", "TIMESTAMP_NTZ"),
                isDelta
                    ? "delta TBLPROPERTIES ('delta.enableDeletionVectors'='true')"
                    : "iceberg TBLPROPERTIES ('write.merge.mode'='merge-on-read', 'write.merge.distribution-mode'='none')"));
    fill.run();
  }

  private String inParquet(String plain) throws SQLException {
    String table = "spark_catalog.default." + plain;
    spark.run(
        "CREATE TABLE %s USING parquet AS SELECT %s FROM %s"
            .formatted(table, workload.columns().inSpark(), spark.plainView(plain)));
    return table;
  }

  private String table(String role) {
    return (isDelta ? "spark_catalog" : "ice") + ".default." + workload.name(role);
  }

  private Contender.Digest digestOf(String table) {
    return spark.digest(workload.columns().names() + ", valid_from, valid_to", table);
  }
}
