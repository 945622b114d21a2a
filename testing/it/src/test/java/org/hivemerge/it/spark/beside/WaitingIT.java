package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.FileStream;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that waits comes after the one that it waits for, and none waits for ever. */
class WaitingIT extends BothEnginesTest {
  @BeforeEach
  void createRows() throws Exception {
    createTarget(ID_NAME);
    spark3.run("INSERT INTO tgt VALUES (1, 'a'), (2, 'b')");
  }

  @Tag("core")
  @Test
  void anInsertBehindAnOverwriteThatWaitsForAReader() throws Exception {
    Gate gate = Gate.in(hive.folder());
    var reader = spark3.start("SELECT * FROM tgt WHERE " + gate.passed());
    Paused.await(gate::isReached);
    var overwrite = spark4.start("INSERT OVERWRITE tgt VALUES (2, 'spark')");
    Paused.await(this::aLockWaits);

    behind(gate, "INSERT INTO tgt VALUES (3, 'hive')", 2);

    SparkClient.await(reader);
    SparkClient.await(overwrite);
    assertAllRead("SELECT * FROM tgt", "2|spark", "3|hive");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "(4, 'spark'); INSERT OVERWRITE TABLE tgt VALUES (4, 'hive'); 4|hive",
        "(1, 'spark'), (2, 'b'); TRUNCATE TABLE tgt; ",
        "(4, 'spark'); UPDATE tgt SET name = 'hive' WHERE id = 4; 1|a 2|b 4|hive"
      })
  void aStatementBehindAMerge(String source, String inHive, String rows) throws Exception {
    Gate gate = Gate.in(hive.folder());
    String slow = "SELECT * FROM VALUES %s AS s (id, name) JOIN (SELECT 1 FROM range(1) WHERE %s)";
    Future<List<String>> merge =
        Paused.inBackground(
            () ->
                mergeQuery(
                    spark3,
                    "SELECT id, name FROM (" + slow.formatted(source, gate.passed()) + ")",
                    "scd=1",
                    "hash=none"));
    Paused.await(gate::isReached);

    behind(gate, inHive, 1);

    Paused.result(merge);
    assertAllRead("SELECT * FROM tgt", rows == null ? new String[0] : rows.split(" "));
  }

  /** Spark's base would lie below Hive's rows, which would then be there twice. */
  @Test
  void aWriteThatIsOvertakenBeginsAgain() throws Exception {
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      proxy.arm(
          "lock",
          "allocate_table_write_ids",
          Mishap.NONE,
          () -> sql("INSERT INTO tgt VALUES (3, 'hive')"));
      newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri())
          .run("INSERT OVERWRITE tgt SELECT id, 'spark' FROM tgt");
    }
    assertAllRead("SELECT * FROM tgt", "1|spark", "2|spark", "3|spark");
  }

  @Test
  void twoOverwritesFromEachOtherTakeTurns() throws Exception {
    spark3.run("CREATE TABLE other AS SELECT 3 AS id, 'c' AS name");
    List<Future<List<List<String>>>> second = new ArrayList<>();
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient hasty = newSpark(SparkRelease.SPARK4, "lock_timeout=20s");
      proxy.arm(
          "get_table_req",
          "lock",
          Mishap.NONE,
          () -> {
            second.add(hasty.start("INSERT OVERWRITE other SELECT id + 10, name FROM tgt"));
            Paused.await(this::aLockWaits);
          });
      newSpark(SparkRelease.SPARK3, "uri=" + proxy.uri(), "lock_timeout=20s")
          .run(
              "INSERT OVERWRITE tgt SELECT * FROM range(1) JOIN (SELECT (SELECT max(name) FROM other))");
    }
    SparkClient.await(second.get(0));
    assertAllRead("SELECT * FROM other", "10|c");
  }

  @ParameterizedTest
  @EnumSource
  void aStreamOverwritesTheTableThatItJoins(SparkRelease release) throws Exception {
    FileStream stream = FileStream.in(hive.folder());
    stream.feed("1");
    newSpark(release, "lock_timeout=20s")
        .runJava(
            stream.code(
                "id INT",
                ".join(spark.table(\"tgt\"), \"id\")",
                """
                foreachBatch((org.apache.spark.api.java.function.VoidFunction2<Dataset<Row>, Long>) (batch, number) ->
                    batch.write().mode("overwrite").insertInto("acid.%s.tgt")).start()
                """
                    .formatted(database)));
    assertAllRead("SELECT * FROM tgt", "1|a");
  }

  /** Hive 3's cleaner honours only the locks on a partition itself. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aQueryLosesNoPartitionToTheCleaner(boolean readsAll) throws Exception {
    sql("CREATE TABLE f (id INT) PARTITIONED BY (p INT)" + ACID);
    spark3.run("INSERT INTO f VALUES (1, 1), (2, 1), (3, 1), (4, 1), (5, 2)");
    Gate gate = Gate.in(hive.folder());
    var count =
        spark3.start(
            "SELECT count(*) FROM f WHERE id >= (SELECT min(id) - 4 FROM f WHERE %s = %d AND %s)"
                .formatted(readsAll ? "id" : "p", readsAll ? 5 : 2, gate.passed()));
    Paused.await(gate::isReached);
    spark4.run("INSERT INTO f VALUES (6, 1)");
    sql("ALTER TABLE f PARTITION (p = 1) COMPACT 'major'");
    Fault.COMPACT.happen(hive);
    Fault.CLEAN_ONCE.happen(hive);
    gate.open();

    if (IS_HIVE3 && !readsAll) {
      assertFails(() -> SparkClient.await(count), "MERGE_SNAPSHOT_GONE", "base_");
    } else {
      assertThat(joined(SparkClient.await(count))).containsExactly("5");
    }
  }

  /** Runs a statement in Hive, and opens the gate once so many statements wait. */
  private void behind(Gate gate, String statement, int waiting) throws Exception {
    try (HiveSession other = newSession()) {
      Future<?> inHive = Paused.inBackground(() -> other.run(statement));
      Paused.await(() -> inHive.isDone() || waitingLocks() >= waiting);
      gate.open();
      Paused.result(inHive);
    }
  }
}
