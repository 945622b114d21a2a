package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Fault.Point;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What Spark's versions and its DROP TABLE leave of a merged table's values. */
class AfterErasureIT extends BothEnginesTest {
  @ParameterizedTest
  @EnumSource(SparkRelease.class)
  void earlierVersionsLackAnErasedKeyAndTheChangesShowOnlyThatItWent(SparkRelease release)
      throws Exception {
    SparkClient spark = spark(release);
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq", "patch=*"));
    mergeQuery(spark, "VALUES (1, 'Ann', 1), (2, 'Bo', 1) AS t (id, name, seq)");
    mergeQuery(spark, "SELECT 1 AS id", "action=erase");

    assertThat(sql(spark, "SELECT name FROM tgt VERSION AS OF 1")).containsExactly("Bo");
    assertThat(sql(spark, "SELECT count(*) FROM tgt VERSION AS OF 1")).containsExactly("1");
    assertThat(changes(spark, 1, 2)).containsExactly("1|NULL|deleted");
    assertThat(changes(spark, 0, 1)).containsExactly("2|Bo|added");
    assertFails(
        () -> spark.run("SELECT * FROM tgt__events VERSION AS OF 1"),
        "MERGE_UNSUPPORTED",
        "erased values");
  }

  @Test
  void aDropTakesTheEventsAndRejectedRowsButNoErasure() throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    options.putAll(parse("scd=1", "sequence=seq", "max_rejected=50%"));
    String batch = "VALUES (1, 'Ann', 1), (2, 'Bo', 1), (NULL, 'Cy', 1) AS t (id, name, seq)";
    mergeQuery(spark3, batch);
    mergeQuery(spark3, "SELECT 1 AS id", "action=erase");
    sql("ALTER TABLE tgt RENAME TO renamed");

    spark4.run("DROP TABLE renamed");

    assertThat(sql("SHOW TABLES")).containsExactly("tgt__erased");
    createTarget(ID_NAME + ", row_hash BIGINT");
    mergeQuery(spark3, batch);
    assertThat(target("name")).containsExactly("Bo");
  }

  /** Hive's streaming API puts several writes into one delta, and any of them may abort. */
  @ParameterizedTest
  @EnumSource(names = {"HIVE", "SPARK3"})
  void anAbortedWriteWithinADeltaGetsItsCompaction(Runner runner) throws Exception {
    createTarget(ID_NAME + ", row_hash BIGINT");
    sql("INSERT INTO tgt VALUES (2, 'Bo', NULL)");
    Path first = folderOf("tgt").resolve(folders("tgt").get(0));
    Fault.ABORT.inject(session, Point.BEFORE_COMMIT, "INSERT INTO tgt VALUES (1");
    assertThat(failure(() -> sql("INSERT INTO tgt VALUES (1, 'Ann', NULL)"))).contains("aborted");
    Files.move(first, hive.folder().resolve(database + "-replaced"));
    Files.move(
        folderOf("tgt").resolve(folders("tgt").get(0)),
        first.resolveSibling("delta_0000001_0000002"));
    sql("CREATE TABLE person AS SELECT 1 AS id");
    use(runner);

    assertThat(run("erase.hql", "source=person")).containsExactly("1|0|0|1");
  }

  private List<String> changes(SparkClient spark, int from, int to) throws Exception {
    return joined(
        spark.runJava(
            """
            return spark.read().format("hive-acid").option("table", "acid.%s.tgt").option("from_version", %d)
                .option("to_version", %d).load().select("id", "name", "row__change");"""
                .formatted(database, from, to)));
  }
}
