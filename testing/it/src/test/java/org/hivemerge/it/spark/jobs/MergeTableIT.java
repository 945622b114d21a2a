package org.hivemerge.it.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Map;
import org.hivemerge.it.spark.rig.FileStream;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a Java program gets from a job: its counts, its refusal, and its place in Spark's UI. */
class MergeTableIT extends SparkTest {
  private String table;

  @BeforeEach
  void createTable() throws Exception {
    createTarget("id BIGINT, row_hash BIGINT");
    table =
        """
        var table = new org.hivemerge.spark.MergeTable(spark, "acid.%s.tgt").option("key", "id").option("scd", 1);
        """
            .formatted(database);
  }

  @ParameterizedTest
  @EnumSource
  void eachJobGivesItsResult(SparkRelease release) throws Exception {
    assertThat(
            run(
                release,
                """
        var counts = table.merge(spark.range(3));
        return java.util.List.of(counts.inserted(), counts.skipped(), counts.writeId().isPresent(),
            table.merge(spark.range(3)).writeId().isPresent(), table.diff(spark.range(5)).count(),
            table.erase(spark.range(1)).get("erased_rows"), table.eraseStatus().getBoolean(1),
            table.readmit(spark.range(1)), table.rehash(), table.check().count(), table.history().count());"""))
        .isEqualTo(
            "[3, false, true, false, 2, 1, false, {readmitted_keys=1}, {rehashed_rows=0}, 0, 5]");
  }

  @ParameterizedTest
  @EnumSource
  void everyRefusalIsOneOfSparksErrors(SparkRelease release) throws Exception {
    sql("CREATE TABLE strict (id INT, name STRING NOT NULL)" + ACID);
    FileStream files = FileStream.in(hive.folder());
    files.feed("oops");
    String stream = files.code("id STRING", "", sink());

    assertThat(
            run(
                release,
                """
        try {
          return table.option("key", "nothing").merge(spark.range(1));
        } catch (org.hivemerge.spark.SparkRefusal refusal) {
          return refusal.code() == org.hivemerge.core.error.ErrorCode.MERGE_BAD_OPTION;
        }"""))
        .isEqualTo("true");
    Map.of(
            "spark.sql(\"SELECT * FROM tgt VERSION AS OF 9\").count();",
            "MERGE_BAD_OPTION",
            "spark.sql(\"INSERT INTO strict VALUES (1, NULL)\");",
            "MERGE_CONSTRAINT",
            stream,
            "MERGE_LOSSY_CAST")
        .forEach(
            (code, errorClass) ->
                assertThat(
                        failure(
                            () ->
                                run(
                                    release,
                                    """
        try {
          %s
        } catch (Throwable failure) {
          while (!(failure instanceof org.hivemerge.spark.SparkRefusal)) {
            failure = failure.getCause();
          }
          var error = (org.apache.spark.SparkThrowable) failure;
          throw new Exception(error.getErrorClass() + " " + error.getSqlState() + " " + error.isInternalError());
        }"""
                                        .formatted(code))))
                    .isEqualTo(errorClass + " null false"));
  }

  @ParameterizedTest
  @EnumSource
  void aMicroBatchGetsItsOwnCounts(SparkRelease release) throws Exception {
    FileStream files = FileStream.in(hive.folder());
    files.feed("1", "2");
    String each =
        """
        foreachBatch((org.apache.spark.api.java.function.VoidFunction2<Dataset<Row>, Long>) (rows, number) -> {
          seen.add(table.merge(rows.where("id = 1")).inserted());
          rows.write().%s.save();
          seen.add(spark.read().%<s.load().first().getAs("unchanged"));
        }).start()"""
            .formatted(format());

    assertThat(
            run(
                release,
                "var seen = new java.util.Vector<Object>();"
                    + files.code("id BIGINT", "", each)
                    + "return seen;"))
        .isEqualTo("[1, 1]");
  }

  @ParameterizedTest
  @EnumSource
  void aStreamsProgressHasTheCounts(SparkRelease release) throws Exception {
    FileStream files = FileStream.in(hive.folder());
    files.feed("1", "2");
    String started = files.code("id BIGINT", "", sink()).replace(".awaitTermination()", "");

    assertThat(
            run(
                release,
                "var query = "
                    + started
                    + "query.awaitTermination(); return query.recentProgress()[0].sink().metrics();"))
        .contains("inserted=2", "written_files=1")
        .containsPattern("written_bytes=[1-9]");
  }

  @ParameterizedTest
  @EnumSource
  void theUiNamesTheStagesAndShowsTheMetrics(SparkRelease release) throws Exception {
    String shown =
        run(
            release,
            """
        spark.sparkContext().setJobGroup(table.toString(), "", false);
        table.merge(spark.range(7));
        spark.sparkContext().listenerBus().waitUntilEmpty();
        var said = new java.util.TreeSet<String>();
        var tracker = spark.sparkContext().statusTracker();
        for (int job : tracker.getJobIdsForGroup(table.toString())) {
          for (int stage : tracker.getJobInfo(job).get().stageIds()) {
            tracker.getStageInfo(stage).foreach(known -> said.add(known.name()));
          }
        }
        var store = spark.sharedState().statusStore();
        while (store.executionsList().last().metricValues() == null) {
          Thread.sleep(10);
        }
        var last = store.executionsList().last();
        said.add(store.planGraph(last.executionId()).nodes().head().name());
        last.metrics().foreach(metric -> said.add(metric.name() + "=" + last.metricValues().get(metric.accumulatorId())));
        return said;""");

    assertThat(shown)
        .contains(
            "Hive Merge: compare " + database + ".tgt",
            "Hive Merge: write",
            "hive_merge.merge " + database,
            "inserted=Some(7)",
            "written files=Some(1)")
        .containsPattern("written bytes=Some\\([1-9]")
        .doesNotContain(".java:");
  }

  private String format() {
    return "format(\"hive-merge\").option(\"target\", \"acid.%s.tgt\").option(\"key\", \"id\").option(\"scd\", 1)"
        .formatted(database);
  }

  private String sink() {
    return format() + ".start()";
  }

  private String run(SparkRelease release, String code) throws SQLException {
    return spark(release).runJava(table + code).get(0).get(0);
  }
}
