package org.hivemerge.it.spark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.embedded.spark.SparkClient;
import org.hivemerge.embedded.spark.SparkRelease;
import org.hivemerge.it.Fault;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamsIT extends SparkTest {
  private Path input;
  private Path checkpoint;

  @BeforeEach
  void makeFolders() throws Exception {
    input = Files.createTempDirectory(hive.folder(), "input");
    checkpoint = Files.createTempDirectory(hive.folder(), "checkpoint");
    createTarget("id BIGINT, name VARCHAR(3)", "PARTITIONED BY (p INT)");
  }

  /** Hive 3 ignores a batch id that the commit carries, so a replay would add its rows again. */
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aReplayedBatchIsAppendedOnce(SparkRelease release) throws Exception {
    String sink = "format(\"hive-acid\").option(\"table\", \"tgt\").start()";
    feed("1,0,a", "2,1,b");
    stream(spark(release), sink);
    feed("3,1,c");
    stream(spark(release), sink);

    forgetCommit(1);
    feed("4,0,d");
    stream(spark(release), "toTable(\"tgt\")");

    assertAllRead("SELECT * FROM tgt", "1|a|0", "2|b|1", "3|c|1", "4|d|0");
    assertAllRead("SELECT batch_id FROM tgt__streams", "0", "1", "2");
  }

  @Test
  void survivesFailuresAroundTheCommitAndACompaction() throws Exception {
    String sink = "toTable(\"acid." + database + ".tgt\")";
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri());
      for (Mishap mishap : List.of(Mishap.OUTAGE_BEFORE, Mishap.OUTAGE_AFTER)) {
        feed(mishap == Mishap.OUTAGE_BEFORE ? "2,0,a" : "3,0,a");
        proxy.arm("commit_txn", "add_dynamic_partitions", mishap, () -> {});
        assertFails(() -> stream(spark, sink), "MERGE_COMMIT_IN_DOUBT", "Transaction");
        proxy.setDown(false);
        Fault.TIME_OUT.happen(hive);
        compact("tgt__streams", "major");
        stream(spark, sink);
      }
    }
    assertAllRead("SELECT id FROM tgt", "2", "3");

    forgetCommit(0);
    forgetCommit(1);
    Files.delete(checkpoint.resolve("offsets/1"));
    Files.delete(checkpoint.resolve("offsets/.1.crc"));
    assertFails(() -> stream(spark4, sink), "MERGE_CONFLICT", "at batch 0", "batch 1 already");
  }

  @ParameterizedTest
  @EnumSource
  void refusesRowsThatDoNotFit(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    sql("CREATE TABLE narrow (id INT, name STRING)" + ACID);
    sql("CREATE TABLE numbers (id INT, name INT, p INT)" + ACID);
    feed("1,0,long");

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
    feed("1,0,a");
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

  private void feed(String... lines) throws Exception {
    Files.write(Files.createTempFile(input, "rows", ".csv"), List.of(lines));
  }

  /** The columns have another order than the table's, and the id is narrower. */
  private void stream(SparkClient spark, String sink) throws SQLException {
    spark.runJava(
        """
        spark.readStream().schema("id INT, p INT, NAME STRING").csv("%s").writeStream()
            .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).%s.awaitTermination();
        """
            .formatted(input, checkpoint, sink));
  }

  /** As if the driver had died between the table's commit and the checkpoint's. */
  private void forgetCommit(int batch) throws Exception {
    Files.delete(checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(checkpoint.resolve("commits/." + batch + ".crc"));
  }
}
