package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.HiveRelease;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScansIT extends SparkTest {
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void filtersAndJoinsSkipPartitions(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run("CREATE TABLE facts PARTITIONED BY (p) AS SELECT id, id % 4 AS p FROM range(400)");
    spark.run("CREATE TABLE names AS SELECT id AS p, concat('n', id) AS name FROM range(4)");
    // Whoever reads this partition fails.
    Files.writeString(folderOf("facts").resolve(bucketFiles("facts").get(3)), "x".repeat(2000));
    String join = "SELECT sum(id) FROM facts JOIN names USING (p) WHERE name = 'n1'";

    assertThat(sql(spark, "SELECT count(*) FROM facts WHERE p IN (0, 1) OR p < 0"))
        .containsExactly("200");
    assertThat(sql(spark, join)).containsExactly("19900");
    assertThat(sql(spark, "EXPLAIN " + join).get(0))
        .contains("BroadcastHashJoin", "dynamicpruning", "EqualTo(name,n1)");
    assertFails(() -> spark.run("SELECT sum(id) FROM facts"), "MERGE_FILE_ERROR", "p=3");
  }

  @ParameterizedTest
  @EnumSource
  void aPushedFilterNeverChangesAResult(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("n INT, s STRING, c CHAR(3), d DATE, f DOUBLE, b BOOLEAN");
    sql("INSERT INTO tgt VALUES (1, 'a', 'a', '1500-01-01', 0, true)");
    for (String rows :
        List.of(
            "(NULL, NULL, NULL, NULL, NULL, NULL)",
            "(2, '\uD83D\uDE00', 'a\\t', DATE '2020-01-01', double('NaN'), false), (3, '\uFFFD', 'b', DATE '1582-10-15', 1, NULL)",
            "(-5, '', '', DATE '9999-12-31', -0D, true), (7, 'b', 'ab', DATE '2011-12-30', 2, false)")) {
      spark.run("INSERT INTO tgt VALUES " + rows);
    }
    List<String> conditions =
        List.of(
            "n = 2",
            "n <> 2",
            "n > 3",
            "n >= 3",
            "n < 1",
            "n <= 1",
            "n IN (1, 7)",
            "n NOT IN (1, NULL)",
            "n IS NULL",
            "NOT (n <=> 1)",
            "n < 2 OR s IS NULL",
            "NOT (n > 1 AND b)",
            "s = ''",
            "s > 'a'",
            "s = '\uFFFD'",
            "s > '\uFFFD'",
            "c = 'a'",
            "c < 'a'",
            "d = DATE '1500-01-01'",
            "d < DATE '1600-01-01'",
            "d = DATE '2011-12-30'",
            "d >= DATE '2020-01-01'",
            "f > 5",
            "f = 0",
            "b",
            "NOT b");

    // Outside a WHERE, Spark tests a condition by itself.
    String pushed = "SELECT %d, count(*) FROM tgt WHERE %s";
    String tested = "SELECT %d, count_if(%s) FROM tgt";
    assertThat(sql(spark, unionOf(pushed, conditions)))
        .containsExactlyInAnyOrderElementsOf(sql(spark, unionOf(tested, conditions)));
  }

  @ParameterizedTest
  @EnumSource
  void eachSplitOfALargeFileFindsItsOwnDeletes(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run(
        "CREATE TABLE tgt TBLPROPERTIES ('orc.stripe.size'='20000', 'orc.compress.size'='4096')"
            + " AS SELECT id, md5(string(id)) AS text FROM range(60000)");
    spark.run("SET spark.sql.files.maxPartitionBytes=100000");
    spark.run("DELETE FROM tgt WHERE id % 3 = 0");
    sql("SET tez.grouping.max-size=100000");
    sql("SET tez.grouping.min-size=50000");
    sql("SET hive.exec.orc.split.strategy=ETL");
    sql("SET mapreduce.input.fileinputformat.split.maxsize=300000");
    sql("DELETE FROM tgt WHERE id % 3 = 1");

    assertThat(
            sql(
                spark,
                "SELECT count(DISTINCT task) > 5 FROM (SELECT id, spark_partition_id() AS task FROM tgt)"))
        .containsExactly("true");
    String summary = "SELECT count(*), sum(id), min(id % 3) FROM tgt";
    assertAllRead(summary, "20000|600010000|2");
    assertThat(sql(spark, "SELECT id FROM tgt WHERE id BETWEEN 45000 AND 45003"))
        .containsExactly("45002");
  }

  /** spark-acid failed on writes to many partitions. */
  @Test
  void manyPartitionsTakeFewCallsAndAreListedByAJob() throws Exception {
    spark4.run("CREATE TABLE tgt PARTITIONED BY (p) AS SELECT id, id AS p FROM range(1099)");
    // In two steps, because Hive 3 would take the location for files to load.
    sql("ALTER TABLE tgt ADD PARTITION (p = 1099)");
    sql(
        "ALTER TABLE tgt PARTITION (p = 1099) SET LOCATION '"
            + hive.folder().resolve("warehouse/" + database + "-elsewhere").toUri()
            + "'");
    spark4.run("INSERT INTO tgt VALUES (1099, 1099)");
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK3, "uri=" + proxy.uri());

      List<String> rowsAndJobs =
          joined(
              spark.runJava(
                  """
                  spark.sparkContext().setJobGroup("listing", "", false);
                  int rows = spark.table("tgt").collectAsList().size();
                  spark.sparkContext().listenerBus().waitUntilEmpty();
                  return rows + " " + spark.sparkContext().statusTracker().getJobIdsForGroup("listing").length;
                  """));

      assertThat(rowsAndJobs).containsExactly("1100 2");
      assertThat(proxy.calls)
          .filteredOn(call -> call.startsWith("get_partition"))
          .hasSize(Servers.RELEASE == HiveRelease.HIVE3 ? 5 : 2);
      assertThat(proxy.calls).hasSizeLessThan(40);
      awaitNoTransaction();
    }
  }

  @ParameterizedTest
  @EnumSource
  void allScansOfAStatementSeeOneMoment(SparkRelease release) throws Exception {
    spark3.run("CREATE TABLE a AS SELECT 1 AS id");
    spark3.run("CREATE TABLE b AS SELECT 1 AS id");
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(release, "uri=" + proxy.uri());
      // A scan ends its planning with a heartbeat.
      proxy.arm(
          "heartbeat",
          "",
          Mishap.NONE,
          () -> {
            spark4.run("UPDATE a SET id = 2");
            spark4.run("UPDATE b SET id = 2");
          });

      assertThat(
              sql(
                  spark,
                  "SELECT id FROM a UNION ALL SELECT id FROM b UNION ALL SELECT id + 0 FROM a"))
          .containsExactly("1", "1", "1");
      assertThat(proxy.hasSprung()).isTrue();
      assertThat(proxy.calls).containsOnlyOnce("open_txns");
      assertThat(sql(spark, "SELECT id FROM a UNION ALL SELECT id FROM b"))
          .containsExactly("2", "2");
      awaitNoTransaction();
    }
  }

  @Test
  void theCleanerWaitsForAReader() throws Exception {
    spark3.run("CREATE TABLE tgt AS SELECT 1 AS id");
    spark3.run("INSERT INTO tgt VALUES (2)");
    Gate gate = Gate.in(hive.folder());
    var reader = spark4.start("SELECT id FROM tgt WHERE " + gate.passed());
    Paused.await(gate::isReached);
    spark3.run("UPDATE tgt SET id = id + 10");
    requestCompaction("tgt", "major");
    Fault.COMPACT.happen(hive);

    assertThat(failure(() -> Fault.CLEAN.happen(hive))).contains("stays ready for cleaning");
    assertThat(bucketFiles("tgt")).anyMatch(file -> file.startsWith("delta_0000001"));
    gate.open();
    assertThat(joined(SparkClient.await(reader))).containsExactlyInAnyOrder("1", "2");

    awaitNoTransaction();
    Fault.CLEAN.happen(hive);
    assertThat(bucketFiles("tgt")).hasSize(1);
  }

  private static String unionOf(String query, List<String> conditions) {
    return IntStream.range(0, conditions.size())
        .mapToObj(i -> String.format(query, i, conditions.get(i)))
        .collect(Collectors.joining(" UNION ALL "));
  }
}
