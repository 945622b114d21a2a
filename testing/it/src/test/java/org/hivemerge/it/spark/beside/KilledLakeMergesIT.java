package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.DeadlyDisk;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver dies between the commits of a merge into Iceberg or Delta, and cleans nothing up. */
class KilledLakeMergesIT extends SparkTest {
  private static final String DELETES = "/tgt/.*(deletes|deletion_vector)";
  private static final String VERSIONS = "SELECT id, name, valid_from, valid_to FROM tgt";
  private static final List<String> BEFORE = List.of("1|a|1|9", "1|c|9|NULL");
  private static final List<String> AFTER =
      List.of("1|a|1|5", "1|b|5|9", "1|c|9|NULL", "2|x|5|NULL");

  @TempDir Path home;
  private EmbeddedSpark driver;
  private SparkClient spark;

  @AfterEach
  void stopDriver() {
    if (driver != null) {
      driver.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta"})
  void theTargetStaysWholeAndARerunCompletesTheMerge(String format) throws Exception {
    assumeFalse(IS_HIVE3, "No Hive takes part");
    restart(format);
    spark.run(
        "CREATE TABLE tgt (sk BIGINT, id INT, name STRING, row_hash BIGINT, valid_from INT, valid_to INT)"
            + " USING %s TBLPROPERTIES (%s)"
                .formatted(
                    format,
                    format.equals("delta")
                        ? "'delta.enableDeletionVectors'='true'"
                        : "'write.merge.mode'='merge-on-read'"));
    merge("sunday", "(1, 'a', 1), (1, 'c', 9)");

    for (String step : List.of("/tgt__ids/.*parquet", DELETES, DELETES + "(?s:.*)_hive_merge")) {
      assertThat(sql(spark, VERSIONS)).as("before %s", step).hasSameElementsAs(BEFORE).hasSize(2);
      spark.runJava(DeadlyDisk.class.getName() + ".haltAt(\"" + step + "\");");
      assertThat(failure(this::mergeLateEvents)).as(step).contains("Spark has ended");
      restart(format);
    }

    assertThat(sql(spark, VERSIONS)).containsExactlyInAnyOrderElementsOf(AFTER);
    assertThat(mergeLateEvents()).as("the counts of the killed call").startsWith("2|0|1|");
    assertThat(sql(spark, VERSIONS)).containsExactlyInAnyOrderElementsOf(AFTER);
    assertThat(sql(spark, "SELECT sk FROM tgt")).doesNotHaveDuplicates();
    assertThat(sql(spark, "SELECT 1 FROM tgt__events")).hasSize(4);
    assertThat(
            sql(
                spark,
                "CALL hive_merge.check(target => 'tgt', key => 'id', scd => 2, sequence => 'seq', version_id => 'sk')"))
        .isEmpty();
  }

  private String mergeLateEvents() throws SQLException {
    return merge("monday", "(1, 'b', 5), (2, 'x', 5)");
  }

  private String merge(String run, String events) throws SQLException {
    spark.run("CREATE OR REPLACE TEMPORARY VIEW feed (id, name, seq) AS VALUES " + events);
    return sql(
            spark,
            ("CALL hive_merge.merge(target => 'tgt', source => 'feed', key => 'id', scd => 2, sequence => 'seq',"
                    + " version_id => 'sk', ledger => '%s', run => '%s', step => 'load')")
                .formatted(home.resolve("ledger").toUri(), run))
        .get(0);
  }

  private void restart(String format) throws IOException, SQLException {
    stopDriver();
    EmbeddedSpark.Launch launch =
        launch()
            .set("spark.hadoop.fs.file.impl", DeadlyDisk.class.getName())
            .set("spark.sql.warehouse.dir", home.toString());
    boolean isDelta = format.equals("delta");
    driver =
        start(
            isDelta ? launch.withDelta(Servers.HOME) : launch.withIceberg(Servers.HOME, home),
            SparkRelease.SPARK3);
    spark = driver.connect();
    String database = (isDelta ? "spark_catalog" : "ice") + ".default";
    spark.run("CREATE DATABASE IF NOT EXISTS " + database);
    spark.run("USE " + database);
    // The session's catalog is in memory, and has gone with the driver.
    for (String table : List.of("tgt", "tgt__events", "tgt__ids")) {
      if (isDelta && Files.exists(home.resolve(table))) {
        spark.run(
            "CREATE TABLE %s USING delta LOCATION '%s'".formatted(table, home.resolve(table)));
      }
    }
  }
}
