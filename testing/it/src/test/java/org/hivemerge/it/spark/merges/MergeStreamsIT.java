package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.FileStream;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MergeStreamsIT extends BothEnginesTest {
  private FileStream files;

  @BeforeEach
  void makeFolders() throws Exception {
    files = FileStream.in(hive.folder());
    createTarget("id INT, n INT, row_hash BIGINT");
    sql(
        "ALTER TABLE tgt SET TBLPROPERTIES ('merge.key'='id', 'merge.scd'='1', 'merge.ledger'='%s')"
            .formatted(hive.folder().resolve(database + "-ledger").toUri()));
  }

  /** Hive has changed the key since, so a second merge of that batch would show. */
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aReplayedBatchIsMergedOnce(SparkRelease release) throws Exception {
    files.feed("1,1", "2,1");
    assertThat(stream(spark(release), "", "")).containsExactly("2|0|2|0|0|0|0|0|false");
    files.feed("1,2");
    stream(spark(release), "", "");
    sql("UPDATE tgt SET n = 7, row_hash = row_hash(id, 7) WHERE id = 1");

    files.forgetCommit(1);
    assertThat(stream(spark(release), "", "")).containsExactly("1|0|0|1|0|0|0|0|true");

    assertThat(target("id, n")).containsExactlyInAnyOrder("1|7", "2|1");
    assertAllRead("SELECT batch_id FROM tgt__streams", "0", "1");
  }

  @ParameterizedTest
  @EnumSource
  void anotherBatchOfTheSameNumberIsMergedUnlessALedgerHasTheFirst(SparkRelease release)
      throws Exception {
    for (String row : List.of("1,1", "2,2")) {
      files.feed(row);
      stream(spark(release), "", "");
    }
    files.forgetBatch(1);
    files.feed("3,3");

    assertFails(() -> stream(spark(release), "", ""), "MERGE_CONFLICT", "another batch 1");
    sql("ALTER TABLE tgt UNSET TBLPROPERTIES ('merge.ledger')");
    assertThat(stream(spark(release), "", "")).containsExactly("2|0|1|0|1|0|0|0|false");
    files.forgetCommit(1);
    assertThat(stream(spark(release), "", "")).singleElement().asString().endsWith("|true");
    assertAllRead("SELECT id, n FROM tgt", "1|1", "2|2", "3|3");
  }

  @ParameterizedTest
  @EnumSource
  void aRefusalStopsTheStreamAndLosesNothing(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    files.feed("1,1", "2,oops");
    assertFails(() -> stream(spark, "", ""), "MERGE_LOSSY_CAST", "'oops' at key 2");
    for (String unsuitable : List.of("as_of", "run", "dry_run")) {
      String option =
          ".option(\"%s\", \"%s\")"
              .formatted(unsuitable, unsuitable.equals("dry_run") ? "true" : "1");
      assertFails(() -> stream(spark, "", option), "MERGE_BAD_OPTION", unsuitable, "stream");
    }
    assertThat(target("id")).isEmpty();

    assertThat(stream(spark, "", ".option(\"max_rejected\", 2)"))
        .containsExactly("2|0|1|0|0|0|0|1|false");

    assertThat(target("id, n")).containsExactly("1|1");
    assertThat(sql("SELECT source_row FROM tgt__rejected"))
        .containsExactly("{\"id\":2,\"n\":\"oops\"}");
  }

  @ParameterizedTest
  @EnumSource
  void runningCountsSurviveFailuresAroundTheCommit(SparkRelease release) throws Exception {
    String counts = ".groupBy(\"id\").agg(count(\"n\").as(\"n\"))";
    String update = ".outputMode(\"update\")";
    try (MetastoreProxy proxy = new MetastoreProxy(hive.metastoreUri())) {
      SparkClient spark = newSpark(release, "uri=" + proxy.uri());
      for (Mishap mishap : List.of(Mishap.OUTAGE_BEFORE, Mishap.OUTAGE_AFTER)) {
        files.feed("1,x", "1,x");
        proxy.arm("commit_txn", "allocate_table_write_ids", mishap, () -> {});
        assertFails(() -> stream(spark, counts, update), "MERGE_COMMIT_IN_DOUBT", "Transaction");
        proxy.setDown(false);
        Fault.TIME_OUT.happen(hive);
        stream(spark, counts, update);
      }
      compact("tgt", "major");
      compact("tgt__streams", "major");
      files.feed("1,x", "2,x");
      stream(spark, counts, update);
    }

    assertThat(target("id, n")).containsExactlyInAnyOrder("1|5", "2|1");
  }

  @ParameterizedTest
  @EnumSource
  void aStreamJoinsATransactionalTableAndAnEmptyBatchIsNoSnapshot(SparkRelease release)
      throws Exception {
    sql("CREATE TABLE known (id INT)" + ACID);
    spark3.run("INSERT INTO known VALUES (1), (2)");
    String join = ".join(spark.table(\"known\"), \"id\")";
    String snapshot = ".option(\"snapshot\", true).option(\"max_delete\", 1)";
    files.feed("1,1", "2,1", "3,1");
    stream(spark(release), join, snapshot);
    files.feed("2,2");
    stream(spark(release), join, snapshot);
    files.feed("3,3");

    assertThat(stream(spark(release), join, snapshot)).containsExactly("0|0|0|0|0|0|0|0|false");
    assertThat(target("id, n")).containsExactly("2|2");
  }

  @Test
  void aReplayIsKnownAfterARename() throws Exception {
    sql("ALTER TABLE tgt UNSET TBLPROPERTIES ('merge.ledger')");
    sql("ALTER TABLE tgt RENAME TO former");
    files.feed("1,1");
    String sink = "format(\"hive-merge\").option(\"target\", \"acid.%s.former\").start()";
    spark3.runJava(files.code("id INT, n STRING", "", sink.formatted(database)) + "return null;");
    sql("ALTER TABLE former RENAME TO tgt");
    sql("UPDATE tgt SET n = 7");

    files.forgetCommit(0);
    assertThat(stream(spark3, "", "")).singleElement().asString().endsWith("|true");
    assertThat(target("id, n")).containsExactly("1|7");
  }

  /** Runs all that has been fed, and returns the counts of the last micro-batch. */
  private List<String> stream(SparkClient spark, String steps, String more) throws SQLException {
    String sink = "format(\"hive-merge\").option(\"target\", \"acid.%s.tgt\")%s.start()";
    return joined(
        spark.runJava(
            files.code("id INT, n STRING", steps, sink.formatted(database, more))
                + "return spark.read().format(\"hive-merge\").option(\"target\", \"tgt\").load().drop(\"write_id\");"));
  }
}
