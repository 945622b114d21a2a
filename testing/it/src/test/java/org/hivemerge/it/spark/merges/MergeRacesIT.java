package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.hivemerge.it.Happening;
import org.hivemerge.it.HiveTest.Interruption;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges from Hive and from Spark, and plain inserts, meet on one target. */
class MergeRacesIT extends BothEnginesTest {
  private static final String EVENT = ID_NAME + ", seq INT";

  /**
   * Hive writes its side tables and its target one after the other, and Spark comes between them.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "enter_gather",
        "enter_compare",
        "enter_fetch",
        "enter_remember",
        "enter_reserve",
        "enter_apply",
        "hive_merge.apply",
        "enter_verify"
      })
  void sparkCommitsInTheMiddleOfHivesMerge(String before) throws Exception {
    createTarget("sk BIGINT, " + NUMBERED);
    options.putAll(parse("sequence=seq", "version_id=sk"));
    mergeQuery(spark3, "SELECT 1 AS id, 'a' AS name, 1 AS seq");
    stage(EVENT, "1|c|9", "2|a|3");
    String ofSpark = "VALUES (1, 'b', 5), (2, 'b', 7) AS events (id, name, seq)";

    unlessConflict(
        () -> mergeInterrupted(before, () -> unlessConflict(() -> mergeQuery(spark4, ofSpark))));
    assertThat(faultsInTarget()).isEmpty();
    merge();
    mergeQuery(spark4, ofSpark);

    assertThat(history())
        .containsExactlyInAnyOrder("1|a|1|5", "1|b|5|9", "1|c|9|NULL", "2|a|3|7", "2|b|7|NULL");
    assertThat(target("sk")).doesNotHaveDuplicates();
  }

  @Tag("core")
  @Test
  void sparksLeaseKeepsHiveOutAndMakesAnotherSparkWait() throws Exception {
    createTarget("id INT, row_hash BIGINT", "PARTITIONED BY (name STRING)");
    options.put("scd", "1");
    stage(ID_NAME, "1|hive");
    Gate gate = Gate.in(hive.folder());
    var first =
        Paused.inBackground(
            () ->
                mergeQuery(
                    spark3,
                    "SELECT 1 AS id, 'first' AS name FROM range(1) WHERE " + gate.passed()));
    Paused.await(gate::isReached);

    assertThat(failure(this::merge)).contains("MERGE_CONFLICT", "Another merge is writing");
    assertFails(
        () -> mergeQuery(spark4, "SELECT 1 AS id, 'hasty' AS name", "lock_timeout=0s"),
        "MERGE_LOCK_TIMEOUT",
        "holds it");
    var second = Paused.inBackground(() -> mergeQuery(spark4, "SELECT 1 AS id, 'second' AS name"));
    Paused.await(
        () ->
            sql("SHOW LOCKS").stream()
                .anyMatch(lock -> lock.contains(database) && lock.contains("WAITING")));
    gate.open();

    assertThat(Paused.result(first)).containsExactly("1|0|1|0|0|0|0|0");
    assertThat(Paused.result(second)).containsExactly("1|0|0|1|0|0|0|0");
    assertThat(target("id, name")).containsExactly("1|second");
  }

  @Test
  void anInsertOrAnErasureDuringSparksMergeStopsIt() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT", "PARTITIONED BY (p INT)");
    options.put("scd", "1");
    stage(ID_NAME, "2|gone");
    Map<String, Interruption> rivals =
        Map.of(
            database + ".tgt changed",
            () -> spark4.run("INSERT INTO tgt VALUES (1, 'inserted', 7, 0)"),
            // The erasure notes its keys, and then meets Spark's lease on the target.
            "tgt__erased changed",
            () -> assertThat(failure(() -> run("erase.hql"))).contains("MERGE_CONFLICT"));
    for (Map.Entry<String, Interruption> rival : rivals.entrySet()) {
      Gate gate = Gate.in(hive.folder());
      var merge =
          Paused.inBackground(
              () ->
                  mergeQuery(
                      spark3,
                      "SELECT id + 1 AS id, 'merged' AS name, 0 AS p FROM range(2) WHERE "
                          + gate.passed()));
      Paused.await(gate::isReached);
      rival.getValue().happen();
      gate.open();

      assertFails(() -> Paused.result(merge), "MERGE_CONFLICT", rival.getKey());
    }
    assertThat(target("id, name")).containsExactly("1|inserted");
  }

  @Test
  void anInsertJustBeforeTheCommitIsReported() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.put("scd", "1");
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(SparkRelease.SPARK3, "uri=" + proxy.uri());
      proxy.arm(
          "commit_txn",
          "allocate_table_write_ids",
          MetastoreProxy.Mishap.NONE,
          () -> spark4.run("INSERT INTO tgt VALUES (1, 'inserted', 7)"));

      assertFails(
          () -> mergeQuery(spark, "SELECT 1 AS id, 'merged' AS name"),
          "MERGE_DUPLICATE_WRITTEN",
          "id = 1",
          "has committed");
    }
  }

  @Test
  void threeEnginesAtOnceEndAtTheModel() throws Exception {
    createTarget(NUMBERED);
    options.putAll(parse("sequence=seq, lsn", "delete_when=op = 'D'"));
    List<List<Happening>> batches = Happening.inBatches(60, 8, new Random(5));
    List<Future<Boolean>> sparks = new ArrayList<>();
    for (SparkClient spark : List.of(spark3, spark4)) {
      List<List<Happening>> own = batches.subList(2 + 3 * sparks.size(), 5 + 3 * sparks.size());
      sparks.add(
          Paused.inBackground(
              () -> {
                for (List<Happening> batch : own) {
                  Paused.await(
                      () -> unlessConflict(() -> mergeQuery(spark, Happening.query(batch))));
                }
                return true;
              }));
    }
    for (List<Happening> batch : batches.subList(0, 2)) {
      stage(Happening.COLUMNS, Happening.rows(batch));
      Paused.await(() -> unlessConflict(this::merge));
    }
    for (Future<Boolean> spark : sparks) {
      Paused.result(spark);
    }

    assertThat(history().stream().sorted().toList())
        .isEqualTo(Happening.model(batches.stream().flatMap(List::stream).toList(), 2));
    assertThat(faultsInTarget()).isEmpty();
  }

  /** Tells whether the merge went through. A conflict is the only refusal that a race may cause. */
  private static boolean unlessConflict(Interruption merge) throws Exception {
    try {
      merge.happen();
      return true;
    } catch (SQLException refused) {
      assertThat(refused.getMessage()).contains("MERGE_CONFLICT");
      return false;
    }
  }
}
