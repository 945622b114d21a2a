package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.MetastoreProxy;
import org.hivemerge.it.spark.rig.MetastoreProxy.Mishap;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.HiveSession;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever fails at whichever step of a commit, the table has all of the statement or none. */
class CommitFaultsIT extends SparkTest {
  /** A commit begins with a look at who waits. */
  private static final String FIRST_STEP = "show_locks";

  private int committed;
  private int partitions;

  @ParameterizedTest
  @EnumSource
  void aTaskThatOutlivesItsCancelledJobLeavesNoFile(SparkRelease release) throws Exception {
    createTarget("id BIGINT");
    Gate gate = Gate.in(hive.folder());
    SparkClient spark = newSpark(release);
    // Without a shuffle, the task at the gate is the one that writes.
    spark.run("SET spark.sql.adaptive.enabled=false");
    var insert =
        spark.start("INSERT INTO tgt SELECT id FROM range(0, 1, 1, 1) WHERE " + gate.passed());
    Paused.await(gate::isReached);
    spark.runJava("spark.sparkContext().cancelAllJobs();");
    assertThat(failure(() -> SparkClient.await(insert))).contains("cancel");
    awaitNoTransaction();

    gate.open();
    spark.runJava(
        """
        while (spark.sparkContext().statusTracker().getExecutorInfos()[0].numRunningTasks() > 0) {
          Thread.sleep(20);
        }""");

    assertThat(files("tgt")).isEmpty();
  }

  @Tag("core")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallWhoseAnswerIsLostIsMadeAgain(boolean isPartitioned) throws Exception {
    try (MetastoreProxy proxy = prepare(isPartitioned)) {
      SparkClient spark = newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri());
      for (String step : steps(isPartitioned)) {
        proxy.arm(step, FIRST_STEP, Mishap.LOST_ANSWER, () -> {});
        spark.run(next());
        committed++;
        assertThat(proxy.hasSprung()).as(step).isTrue();
      }
    }
    assertOnlyCommitsShow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMetastoreThatGoesAway(boolean isPartitioned) throws Exception {
    try (MetastoreProxy proxy = prepare(isPartitioned)) {
      SparkClient spark = newSpark(SparkRelease.SPARK3, "uri=" + proxy.uri());
      for (String step : steps(isPartitioned)) {
        proxy.arm(step, FIRST_STEP, Mishap.OUTAGE_BEFORE, () -> {});
        String code = step.equals("commit_txn") ? "MERGE_COMMIT_IN_DOUBT" : "MERGE_METASTORE_AWAY";
        assertFails(() -> spark.run(next()), code, proxy.uri());
        proxy.setDown(false);
        timeOutAndForget();
        assertOnlyCommitsShow();
      }

      proxy.arm("commit_txn", FIRST_STEP, Mishap.OUTAGE_AFTER, () -> {});
      assertFails(() -> spark.run(next()), "MERGE_COMMIT_IN_DOUBT", "Look at the table");
      committed++;
    }
    assertOnlyCommitsShow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTransactionThatTheMetastoreAborts(boolean isPartitioned) throws Exception {
    try (MetastoreProxy proxy = prepare(isPartitioned)) {
      SparkClient spark = newSpark(SparkRelease.SPARK4, "uri=" + proxy.uri());
      List<String> before = bucketFiles("tgt");
      for (String step : steps(isPartitioned)) {
        proxy.arm(step, FIRST_STEP, Mishap.NONE, this::timeOutAndForget);
        assertFails(() -> spark.run(next()), "MERGE_CONFLICT", "nothing was written");
        assertThat(bucketFiles("tgt")).as(step).isEqualTo(before);
      }
    }
    assertOnlyCommitsShow();
  }

  /**
   * The metastore forgets an abort if it knows of no partition that was written, and its rows then
   * count. spark-acid's aborted writes were never cleaned.
   */
  @ParameterizedTest
  @ValueSource(strings = {"lock", "add_dynamic_partitions", "commit_txn"})
  void aDriverThatIsKilled(String step) throws Exception {
    try (MetastoreProxy proxy = prepare(!step.equals("lock"))) {
      EmbeddedSpark doomed =
          start(launch().set("spark.sql.catalog.acid.uri", proxy.uri()), SparkRelease.SPARK3);
      proxy.arm(step, FIRST_STEP, Mishap.OUTAGE_BEFORE, doomed::close);
      assertThat(failure(() -> connect(doomed).run(next()))).contains("Spark has ended");
    }
    assertThat(files("tgt")).anyMatch(file -> file.startsWith("_spark_staging"));
    timeOutAndForget();
    assertOnlyCommitsShow();

    spark4.run("UPDATE tgt SET n = n + 1");
    committed++;
    compact("tgt", "major");
    Fault.FORGET.happen(hive);
    assertOnlyCommitsShow();
    assertThat(files("tgt")).noneMatch(file -> file.contains("delta_0000002"));
  }

  @Test
  void aFileThatCannotBeMoved() throws Exception {
    prepare(true).close();
    Path inTheWay =
        Files.createFile(folderOf("tgt").resolve("p=0/delete_delta_0000002_0000002_0000"));

    assertFails(() -> spark3.run(next()), "MERGE_FILE_ERROR", inTheWay.getFileName().toString());

    Files.delete(inTheWay);
    assertThat(bucketFiles("tgt")).hasSize(1);
    assertOnlyCommitsShow();
  }

  private MetastoreProxy prepare(boolean isPartitioned) throws Exception {
    spark3.run(
        "CREATE TABLE tgt "
            + (isPartitioned ? "PARTITIONED BY (p) " : "")
            + "AS SELECT 0 AS n, 0 AS p");
    return new MetastoreProxy(hive.metastoreUri());
  }

  /** The calls of a commit. On Hive 3, only a table that has statistics is altered. */
  private static List<String> steps(boolean isPartitioned) {
    List<String> steps =
        new ArrayList<>(
            isPartitioned
                ? List.of("add_dynamic_partitions", "add_partitions_req")
                : List.of("lock"));
    if (!IS_HIVE3) {
      steps.add("alter_");
    }
    steps.add("commit_txn");
    return steps;
  }

  /** Moves the row to a new partition. */
  private String next() {
    return "UPDATE tgt SET n = n + 1, p = " + ++partitions;
  }

  private void timeOutAndForget() throws SQLException {
    try (HiveSession metastore = hive.connect("metastore")) {
      Fault.TIME_OUT.happen(metastore);
      Fault.FORGET.happen(metastore);
    }
  }

  private void assertOnlyCommitsShow() throws SQLException {
    assertAllRead("SELECT n FROM tgt", String.valueOf(committed));
  }
}
