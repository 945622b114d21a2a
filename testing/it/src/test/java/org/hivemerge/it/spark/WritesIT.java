package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WritesIT extends SparkTest {
  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void everyClauseOfAMergeAndRowsThatMove(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget(ID_NAME, "PARTITIONED BY (p STRING) CLUSTERED BY (id) INTO 3 BUCKETS");
    sql(
        "INSERT INTO tgt VALUES (1,'a','x'), (2,'b','x'), (3,'c','x'), (4,'d','y'), (5,'e','y'), (6,'f','y')");

    spark.run(
        """
        MERGE INTO tgt t
        USING (SELECT * FROM VALUES (1,'gone','x'), (2,'B','z'), (3,'C','x'), (7,'g','y'), (8,NULL,'y') AS v (id, name, p)) s
        ON t.id = s.id
        WHEN MATCHED AND s.name = 'gone' THEN DELETE
        WHEN MATCHED AND t.p <> s.p THEN UPDATE SET *
        WHEN MATCHED THEN UPDATE SET id = t.id + 100
        WHEN NOT MATCHED AND s.name IS NULL THEN INSERT (id, name, p) VALUES (s.id, 'unknown', 'z')
        WHEN NOT MATCHED THEN INSERT *
        WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN DELETE
        WHEN NOT MATCHED BY SOURCE AND t.id = 5 THEN UPDATE SET name = 'stale'
        """);
    assertAllRead(
        "SELECT * FROM tgt", "2|B|z", "103|c|x", "5|stale|y", "6|f|y", "7|g|y", "8|unknown|z");

    spark.run(
        "UPDATE tgt SET name = (SELECT max(name) FROM tgt) WHERE id IN (SELECT min(id) FROM tgt GROUP BY p)");
    spark.run("DELETE FROM tgt t WHERE EXISTS (SELECT 1 FROM tgt o WHERE o.id = t.id + 1)");
    spark.run("MERGE INTO tgt t USING (SELECT 8 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE");
    assertAllRead("SELECT * FROM tgt", "2|unknown|z", "103|unknown|x");
    assertAllRead("SELECT name FROM tgt WHERE id = 103", "unknown");
  }

  @ParameterizedTest
  @EnumSource
  void overwritesAndTruncations(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id INT", "PARTITIONED BY (p STRING, q INT)");
    spark.run("INSERT INTO tgt VALUES (1,'a',1), (2,'a',2), (3,'b',1), (4,'c',1), (5,'d',1)");

    spark.run(
        "INSERT OVERWRITE tgt PARTITION (p = 'a', q) SELECT id + 10, q FROM tgt WHERE id = 1");
    spark.run("INSERT OVERWRITE tgt PARTITION (p = 'b', q = 1) SELECT 1 WHERE false");
    spark.run("TRUNCATE TABLE tgt PARTITION (p = 'c')");
    spark.run("SET spark.sql.sources.partitionOverwriteMode=dynamic");
    spark.run("INSERT OVERWRITE tgt VALUES (6,'e',1), (7,'d',1)");
    assertAllRead("SELECT * FROM tgt", "11|a|1", "6|e|1", "7|d|1");

    String overwrite =
        "spark.sql(\"SELECT 9 AS id, 'e' AS p, 1 AS q\").writeTo(\"tgt\").overwrite(expr(\"%s\"));";
    assertFails(() -> spark.runJava(overwrite.formatted("p = 'a'")), "MERGE_CONSTRAINT", "p=e/q=1");
    assertFails(
        () -> spark.runJava(overwrite.formatted("id = 9")),
        "MERGE_UNSUPPORTED",
        "whole partitions");
    sql("UPDATE tgt SET id = -id WHERE p = 'e'");
    assertAllRead("SELECT id FROM tgt", "11", "-6", "7");

    spark.run("TRUNCATE TABLE tgt");
    assertAllRead("SELECT count(*) FROM tgt", "0");
  }

  @ParameterizedTest
  @EnumSource
  void constraintsAreHonouredOrTheWriteIsRefused(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget(
        "id INT NOT NULL, name STRING DEFAULT 'it\\'s', n DECIMAL(4,1) DEFAULT CAST(1.5 AS DECIMAL(4,1)), day DATE DEFAULT CURRENT_DATE()");
    sql("CREATE TABLE checked (id INT CHECK (id > 0))" + ACID);
    sql("INSERT INTO checked VALUES (1), (2)");

    // Spark 3.5 itself refuses an INSERT that leaves a column out.
    spark4.run("INSERT INTO tgt (id) VALUES (1)");
    spark.run("INSERT INTO tgt VALUES (2, DEFAULT, NULL, DEFAULT)");
    spark.run(
        "MERGE INTO tgt USING (SELECT 3 AS k) s ON id = k WHEN NOT MATCHED THEN INSERT (id) VALUES (k)");
    assertFails(
        () -> spark.run("UPDATE tgt SET id = nullif(id, 3)"), "MERGE_CONSTRAINT", "id", "NOT NULL");
    assertFails(
        () -> spark.run("INSERT INTO tgt VALUES (NULL, 'x', 1, NULL)"),
        "MERGE_CONSTRAINT",
        "NOT NULL");
    assertFails(() -> spark.run("INSERT INTO checked VALUES (0)"), "MERGE_CONSTRAINT", "CHECK");
    spark.run("DELETE FROM checked WHERE id = 1");

    assertAllRead(
        "SELECT id, name, n, day IS NULL FROM tgt",
        "1|it's|1.5|false",
        "2|it's|NULL|false",
        "3|it's|1.5|false");
    assertAllRead("SELECT * FROM checked", "2");
  }

  @ParameterizedTest
  @EnumSource
  void aDefaultThatSparkLacksStopsOnlyTheWritesThatNeedIt(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget(
        "id BIGINT DEFAULT " + (IS_HIVE3 ? "7L" : "SURROGATE_KEY()") + ", row__bucket INT");
    spark.run("INSERT INTO tgt VALUES (1, 5)");

    assertFails(
        () -> spark.run("DELETE FROM tgt WHERE id = 1"), "MERGE_UNSUPPORTED", "row__bucket");
    if (!IS_HIVE3) {
      assertThat(failure(() -> spark.run("INSERT INTO tgt VALUES (DEFAULT, 6)")))
          .containsIgnoringCase("SURROGATE_KEY");
    }
    assertAllRead("SELECT * FROM tgt", "1|5");
  }

  @ParameterizedTest
  @EnumSource
  void aMergeDoesNotTrustACachedCopyOfItsTarget(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run("CREATE TABLE tgt AS SELECT 1 AS id");
    spark.run("CACHE TABLE tgt");
    sql("INSERT INTO tgt VALUES (2)");

    String merge = "MERGE INTO tgt t USING (SELECT explode(array(2, 3)) AS id) s ON t.id = s.id ";
    spark.run(merge + "WHEN NOT MATCHED THEN INSERT *");
    sql("INSERT INTO tgt VALUES (4)");
    spark.run("UPDATE tgt SET id = -id");

    spark.run("CLEAR CACHE");
    assertAllRead("SELECT * FROM tgt", "-1", "-2", "-3", "-4");
  }

  /** spark-acid left a file for each task. */
  @ParameterizedTest
  @EnumSource
  void aSmallWriteMakesFewFiles(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run("SET spark.sql.shuffle.partitions=200");
    spark.run("CREATE TABLE tgt AS SELECT * FROM range(0, 100, 1, 20)");
    spark.run(
        "MERGE INTO tgt t USING (SELECT * FROM range(50, 150, 1, 20)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    spark.run("DELETE FROM tgt WHERE id < 0");

    assertThat(bucketFiles("tgt"))
        .containsExactly(
            "delete_delta_0000002_0000002_0000/bucket_00000",
            "delta_0000001_0000001_0000/bucket_00000",
            "delta_0000002_0000002_0000/bucket_00000");
  }

  /** With ORC's hash dictionaries, one stripe would need more than Spark's whole heap. */
  @Test
  void aFileHoldsManyDifferentTexts() throws Exception {
    List<String> texts = IntStream.range(0, 40).mapToObj(i -> "c" + i).toList();
    createTarget(String.join(" STRING, ", texts) + " STRING");

    // Each comes twice, or ORC would give up on the dictionary.
    spark3.run(
        "INSERT INTO tgt SELECT %s FROM range(0, 150000, 1, 1)"
            .formatted(String.join(", ", Collections.nCopies(texts.size(), "string(id DIV 2)"))));

    assertAllRead("SELECT count(*), count(DISTINCT c39) FROM tgt", "150000|75000");
  }

  @Test
  void oneTaskWritesManyBucketsOfMuchText() throws Exception {
    List<String> texts = IntStream.range(0, 40).mapToObj(i -> "c" + i).toList();
    createTarget(
        "id BIGINT, " + String.join(" STRING, ", texts) + " STRING",
        "CLUSTERED BY (id) INTO 32 BUCKETS");
    spark3.run("SET spark.sql.shuffle.partitions=1");

    spark3.run("INSERT INTO tgt SELECT id" + ", 'a'".repeat(texts.size()) + " FROM range(1000)");
    spark3.run("UPDATE tgt SET c39 = 'b' WHERE id < 900");

    assertAllRead("SELECT c39, count(*) FROM tgt GROUP BY c39", "a|100", "b|900");
  }

  /**
   * Hive ignores deletes that are out of order or in another bucket's file, and a compaction makes
   * that permanent. spark-acid failed when several tasks wrote one bucket.
   */
  @ParameterizedTest
  @ValueSource(strings = {"", "CLUSTERED BY (id) INTO 3 BUCKETS"})
  void manyTasksDeleteFromOneBucket(String layout) throws Exception {
    createTarget("id BIGINT", layout);
    for (SparkClient spark : List.of(spark3, spark4)) {
      spark.run("SET spark.sql.adaptive.enabled=false");
      spark.run("SET spark.sql.autoBroadcastJoinThreshold=-1");
    }
    spark3.run("INSERT OVERWRITE tgt SELECT * FROM range(0, 3000, 1, 3)");
    spark4.run("INSERT INTO tgt SELECT * FROM range(3000, 6000, 1, 3)");

    // Spark lets a MERGE that only deletes match a row twice.
    spark3.run(
        "MERGE INTO tgt t USING (SELECT (5999 - id % 6000) AS id FROM range(0, 12000, 3, 4)) s ON t.id = s.id WHEN MATCHED THEN DELETE");
    spark4.run("UPDATE tgt SET id = id + 6000 WHERE id IN (SELECT id FROM range(1, 6000, 3))");
    sql("DELETE FROM tgt WHERE id IN (0, 2997, 5997, 6001, 11998)");

    String summary = "SELECT id % 3, count(*), min(id), max(id) FROM tgt GROUP BY id % 3";
    assertAllRead(summary, "0|1997|3|5994", "1|1998|6004|11995");
    compact("tgt", "minor");
    assertAllRead(summary, "0|1997|3|5994", "1|1998|6004|11995");
    compact("tgt", "major");
    assertAllRead(summary, "0|1997|3|5994", "1|1998|6004|11995");
  }

  /** Hive answers a count from statistics that are marked as accurate. */
  @Tag("core")
  @ParameterizedTest
  @ValueSource(strings = {"id INT, p INT)", "id INT) PARTITIONED BY (p INT)"})
  void hiveDoesNotAnswerFromOldStatistics(String columns) throws Exception {
    sql("CREATE TABLE tgt (" + columns + ACID);
    sql("SET hive.compute.query.using.stats=true");
    sql("INSERT INTO tgt VALUES (1, 0)");

    spark4.run("INSERT INTO tgt VALUES (2, 0), (3, 1)");
    assertAllRead("SELECT count(*), max(id) FROM tgt", "3|3");
    sql("INSERT INTO tgt VALUES (0, 0), (0, 1)");
    assertAllRead("SELECT count(*), max(id) FROM tgt", "5|3");
  }

  /** spark-acid's second attempt failed on the files of the first. */
  @ParameterizedTest
  @EnumSource
  void aRetriedTaskAddsNoRow(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id BIGINT");
    Gate gate = Gate.in(hive.folder());
    spark.run("SET spark.sql.adaptive.enabled=false");

    spark.run(
        "INSERT INTO tgt SELECT * FROM range(0, 9000, 1, 2) WHERE id <> 4000 OR "
            + gate.passedAtTheSecondTry());

    assertThat(gate.isReached()).isTrue();
    assertAllRead("SELECT count(*), count(DISTINCT id) FROM tgt", "9000|9000");
  }

  @Test
  void moreTasksThanRowIdsTellApartAreRefused() throws Exception {
    createTarget("id BIGINT");
    spark3.run("SET spark.sql.adaptive.enabled=false");

    assertFails(
        () -> spark3.run("INSERT INTO tgt SELECT * FROM range(0, 5000, 1, 4097)"),
        "MERGE_UNSUPPORTED",
        "4097 tasks");
  }
}
