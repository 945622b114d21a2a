package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.FileStream;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsIT extends SparkTest {
  private FileStream files;

  @BeforeEach
  void makeFolders() throws Exception {
    files = FileStream.in(hive.folder());
    createTarget("id BIGINT, name VARCHAR(3)", "PARTITIONED BY (p INT)");
  }

  /** Hive 3 ignores a batch id that the commit carries, so a replay would add its rows again. */
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aReplayedBatchIsAppendedOnce(SparkRelease release) throws Exception {
    String sink = "format(\"hive-acid\").option(\"table\", \"tgt\").start()";
    files.feed("1,0,a", "2,1,b");
    stream(spark(release), sink);
    files.feed("3,1,c");
    stream(spark(release), sink);

    files.forgetCommit(1);
    files.feed("4,0,d");
    stream(spark(release), "toTable(\"tgt\")");

    assertAllRead("SELECT * FROM tgt", "1|a|0", "2|b|1", "3|c|1", "4|d|0");
    assertAllRead("SELECT batch_id FROM tgt__streams", "0", "1", "2");
  }

  @ParameterizedTest
  @EnumSource
  void anotherBatchOfTheSameNumberIsRefused(SparkRelease release) throws Exception {
    String sink = "toTable(\"tgt\")";
    for (String row : List.of("1,0,a", "2,0,b")) {
      files.feed(row);
      stream(spark(release), sink);
    }
    files.forgetBatch(1);
    files.feed("3,0,c");

    assertFails(() -> stream(spark(release), sink), "MERGE_CONFLICT", "batch 1", "set back");
    assertAllRead("SELECT id FROM tgt", "1", "2");
  }

  @Test
  void notesOfTheFirstFormatStillCount() throws Exception {
    sql("DROP TABLE tgt");
    session.runScript(Servers.HOME.resolve("test-data/releases/7c37b04/stream.hql"));
    // The checkpoint lacks batch 0, as if the driver had died before it could note that one.
    Files.writeString(
        files.checkpoint().resolve("metadata"),
        "{\"id\":\"" + sql("SELECT query_id FROM tgt__streams").get(0) + "\"}");

    for (String row : List.of("1,0", "2,0")) {
      files.feed(row);
      spark3.runJava(files.code("id INT, row_hash BIGINT", "", "toTable(\"tgt\")"));
    }

    assertAllRead("SELECT id FROM tgt", "1", "2");
    assertAllRead("SELECT batch_id, batch_digest IS NULL FROM tgt__streams", "0|true", "1|false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"toTable(\"tgt\")", "format(\"hive-merge\").start()"})
  void aStopIsNoFailure(String sink) throws Exception {
    String stops =
        """
        for (int i = 0; i < 12; i++) {
          StreamingQuery query = spark.readStream().format("rate-micro-batch").option("rowsPerBatch", 20).load()
              .selectExpr("value AS id", "'a' AS name", "int(value %% 4) AS p").writeStream()
              .option("checkpointLocation", "%s")%s.%s;
          Thread.sleep(500 + 83 * i);
          query.stop();
          if (query.exception().isDefined()) throw query.exception().get();
        }
        """;
    String options =
        ".option(\"target\", \"tgt\").option(\"key\", \"id\").option(\"scd\", 1).option(\"hash\", \"none\")";
    for (SparkClient spark : List.of(spark3, spark4)) {
      spark.runJava(
          stops.formatted(
              FileStream.in(hive.folder()).checkpoint(),
              sink.contains("merge") ? options : "",
              sink));
    }
    assertThat(sql(spark3, "SELECT count(*) % 20 FROM tgt")).containsExactly("0");
  }

  @ParameterizedTest
  @EnumSource
  void aStopEndsTheWaitForALock(SparkRelease release) throws Exception {
    Gate gate = Gate.in(hive.folder());
    var holder =
        spark3.start("INSERT OVERWRITE tgt SELECT 1, 'a', 0 FROM range(1) WHERE " + gate.passed());
    Paused.await(gate::isReached);
    files.feed("2,0,b");
    SparkClient spark = newSpark(release);
    var waiting = spark.startJava(files.code("id INT, p INT, name STRING", "", "toTable(\"tgt\")"));
    Paused.await(this::aLockWaits);

    spark.runJava("spark.streams().active()[0].stop();");

    SparkClient.await(waiting);
    gate.open();
    SparkClient.await(holder);
    assertAllRead("SELECT id FROM tgt", "1");
  }

  @Test
  void survivesFailuresAroundTheCommitAndACompaction() throws Exception {
    String sink = "toTable(\"acid." + database + ".tgt\")";
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri());
      for (Mishap mishap : List.of(Mishap.OUTAGE_BEFORE, Mishap.OUTAGE_AFTER)) {
        files.feed(mishap == Mishap.OUTAGE_BEFORE ? "2,0,a" : "3,0,a");
        proxy.arm("commit_txn", "add_dynamic_partitions", mishap, () -> {});
        assertFails(() -> stream(spark, sink), "MERGE_COMMIT_IN_DOUBT", "Transaction");
        proxy.setDown(false);
        Fault.TIME_OUT.happen(hive);
        compact("tgt__streams", "major");
        stream(spark, sink);
      }
    }
    assertAllRead("SELECT id FROM tgt", "2", "3");

    files.forgetCommit(0);
    files.forgetBatch(1);
    assertFails(() -> stream(spark4, sink), "MERGE_CONFLICT", "at batch 0", "batch 1 already");
  }

  @ParameterizedTest
  @EnumSource
  void refusesRowsThatDoNotFit(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    sql("CREATE TABLE narrow (id INT, name STRING)" + ACID);
    sql("CREATE TABLE numbers (id INT, name INT, p INT)" + ACID);
    files.feed("1,0,long");

    assertFails(
        () -> stream(spark, "toTable(\"tgt\")"), "MERGE_LOSSY_VALUE", "name", "3 characters");
    assertFails(
        () -> stream(spark, "toTable(\"narrow\")"), "MERGE_SCHEMA_MISMATCH", "no place for p");
    assertFails(() -> stream(spark, "toTable(\"numbers\")"), "MERGE_SCHEMA_MISMATCH", "name int");
    assertAllRead("SELECT id FROM tgt");
  }

  @ParameterizedTest
  @EnumSource
  void eachStatementInForeachBatchSeesTheOneBefore(SparkRelease release) throws Exception {
    files.feed("1,0,a");
    String table = "acid." + database + ".tgt";

    stream(
        spark(release),
        """
        foreachBatch((org.apache.spark.api.java.function.VoidFunction2<Dataset<Row>, Long>) (batch, number) -> {
          for (int i = 0; i < 2; i++) {
            batch.createOrReplaceTempView("batch");
            batch.sparkSession().sql("MERGE INTO %1$s t USING batch s ON t.id = s.id"
                + " WHEN MATCHED THEN UPDATE SET name = 'two' WHEN NOT MATCHED THEN INSERT *");
            if (batch.sparkSession().table("%1$s").count() != 1) throw new IllegalStateException();
          }
        }).start()
        """
            .formatted(table));

    assertAllRead("SELECT * FROM tgt", "1|two|0");
  }

  /** The columns have another order than the table's, and the id is narrower. */
  private void stream(SparkClient spark, String sink) throws SQLException {
    spark.runJava(files.code("id INT, p INT, NAME STRING", "", sink));
  }
}
