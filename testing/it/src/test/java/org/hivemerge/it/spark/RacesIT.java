package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RacesIT extends SparkTest {
  private static final String INSERT_MISSING =
      "MERGE INTO tgt t USING (SELECT int(id) AS id, 0 AS n, '%s' AS p FROM range(7, 8) WHERE %s) s"
          + " ON t.id = s.id %s WHEN NOT MATCHED THEN INSERT *";

  @BeforeEach
  void createCounter() throws Exception {
    createTarget("id INT, n INT", "PARTITIONED BY (p STRING)");
    spark3.run("INSERT INTO tgt VALUES (1, 0, 'a')");
  }

  @Tag("core")
  @Test
  void noUpdateIsLostAmongThreeEngines() throws Exception {
    String count = "UPDATE tgt SET n = n + 1";
    List<Future<List<List<String>>>> updates = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      updates.add(spark3.start(count));
      updates.add(spark4.start(count));
    }
    int committed = updates.size();
    try {
      sql(count);
      committed++;
    } catch (SQLException e) {
      // Hive does not begin again after it has waited.
      assertThat(e.getMessage()).contains("write conflict");
    }
    for (var update : updates) {
      SparkClient.await(update);
    }

    assertAllRead("SELECT n FROM tgt", String.valueOf(committed));
  }

  @ParameterizedTest
  @EnumSource
  void twoMergesNeverBothInsertAKey(SparkRelease release) throws Exception {
    for (String matched : List.of("", "WHEN MATCHED AND t.n < 0 THEN DELETE")) {
      List<Future<List<List<String>>>> second = new ArrayList<>();
      try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
        proxy.arm(
            "commit_txn",
            "add_dynamic_partitions",
            Mishap.NONE,
            () -> {
              second.add(spark(release).start(INSERT_MISSING.formatted("second", "true", matched)));
              Paused.await(() -> second.get(0).isDone() || aLockWaits());
            });
        newSpark(release, "uri=" + proxy.uri())
            .run(INSERT_MISSING.formatted("first", "true", matched));
      }
      SparkClient.await(second.get(0));

      assertAllRead("SELECT p FROM tgt WHERE id = 7", "first");
      spark3.run("DELETE FROM tgt WHERE id = 7");
    }
  }

  @Test
  void aMergeTakesTheLeaseOfHivesMerge() throws Exception {
    options.put("scd", "1");
    options.put("hash", "none");
    stage("id INT, n INT, p STRING", "7|0|hive");
    Gate gate = Gate.in(hive.folder());
    var inSpark = spark4.start(INSERT_MISSING.formatted("spark", gate.passed(), ""));
    Paused.await(gate::isReached);
    assertThat(sql("SHOW LOCKS"))
        .anyMatch(lock -> lock.contains("hive_merge_lease|" + database + ".tgt|"));

    try (HiveSession other = newSession()) {
      Future<String> inHive = Paused.inBackground(() -> merge(other));
      Paused.await(() -> inHive.isDone() || aLockWaits());
      gate.open();
      SparkClient.await(inSpark);
      assertThat(failure(() -> Paused.result(inHive))).contains("MERGE_CONFLICT");
    }
    assertAllRead("SELECT p FROM tgt WHERE id = 7", "spark");
  }

  /** With the stubs' default, Hive 4 would commit both. */
  @ParameterizedTest
  @ValueSource(strings = {"tgt", "flat"})
  void theMetastoreFindsAConflictThatNoLockPrevented(String table) throws Exception {
    spark3.run("CREATE TABLE flat AS SELECT * FROM tgt");
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri());
      // Spark begins again twice for a write that commits between its open and its lock.
      interfere(proxy, table, 3);

      assertFails(
          () -> spark.run("DELETE FROM " + table + " WHERE id = 1"),
          "MERGE_CONFLICT",
          "write conflict");
    }
    assertAllRead("SELECT n FROM " + table, "3");
  }

  private void interfere(MetastoreProxy proxy, String table, int times) {
    proxy.arm(
        "allocate_table_write_ids",
        "open_txns",
        Mishap.NONE,
        () -> {
          spark3.run("UPDATE " + table + " SET n = n + 1");
          if (times > 1) {
            interfere(proxy, table, times - 1);
          }
        });
  }

  @Test
  void aLockThatDoesNotComeNamesItsHolder() throws Exception {
    Gate gate = Gate.in(hive.folder());
    var holder = spark3.start(INSERT_MISSING.formatted("a", gate.passed(), ""));
    Paused.await(gate::isReached);
    SparkClient hasty = newSpark(SparkRelease.SPARK4, "lock_timeout=1 s");

    for (String statement :
        List.of("UPDATE tgt SET n = 5", "TRUNCATE TABLE tgt", "DROP TABLE tgt")) {
      assertFails(
          () -> hasty.run(statement),
          "MERGE_LOCK_TIMEOUT",
          database + ".tgt",
          "holds it",
          "lock_timeout");
    }
    hasty.run("INSERT INTO tgt VALUES (2, 0, 'a')");
    assertThat(sql(hasty, "SELECT id FROM tgt")).containsExactlyInAnyOrder("1", "2");
    gate.open();
    SparkClient.await(holder);
    assertAllRead("SELECT id FROM tgt", "1", "2", "7");
  }

  @ParameterizedTest
  @EnumSource
  void aFailedOrCancelledStatementLeavesNoLock(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    assertThat(
            failure(
                () ->
                    spark.run(
                        "MERGE INTO tgt t USING (SELECT 1 AS id FROM range(2)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = 9")))
        .contains("MERGE_CARDINALITY_VIOLATION");
    awaitNoTransaction();

    Gate gate = Gate.in(hive.folder());
    var cancelled = spark.start(INSERT_MISSING.formatted("a", gate.passed(), ""));
    Paused.await(gate::isReached);
    newSpark(release).runJava("spark.sparkContext().cancelAllJobs();");
    assertThat(failure(() -> SparkClient.await(cancelled))).contains("cancelled");
    gate.open();
    awaitNoTransaction();

    assertThat(sql("SHOW LOCKS tgt")).noneMatch(lock -> lock.contains("ACQUIRED"));
    assertAllRead("SELECT * FROM tgt", "1|0|a");
  }

  @Test
  void aTableThatIsAlteredWhileAWriteWaitsIsNotWritten() throws Exception {
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK3, "uri=" + proxy.uri());
      proxy.arm("open_txns", "", Mishap.NONE, () -> sql("ALTER TABLE tgt ADD COLUMNS (added INT)"));

      assertFails(() -> spark.run("UPDATE tgt SET n = 1"), "MERGE_SCHEMA_MISMATCH", "altered");
    }
    assertAllRead("SELECT n FROM tgt", "0");
  }

  /** spark-acid lost its heartbeats. */
  @Test
  void aLongStatementSendsHeartbeats() throws Exception {
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      Gate gate = Gate.in(hive.folder());
      var slow =
          newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri())
              .start("INSERT INTO tgt SELECT 2, 0, 'a' FROM range(1) WHERE " + gate.passed());
      Paused.await(() -> gate.isReached() && proxy.calls.contains("heartbeat"));
      gate.open();
      SparkClient.await(slow);
    }
    assertAllRead("SELECT id FROM tgt", "1", "2");
  }
}
