package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Spark's cache treats a transactional table as it treats Spark's own. */
class CachesIT extends BothEnginesTest {
  private static final String IDS = "SELECT id FROM tgt";

  @BeforeEach
  void createRows() throws Exception {
    createTarget(ID_NAME);
    spark3.run("INSERT INTO tgt VALUES (1, 'a')");
  }

  @ParameterizedTest
  @EnumSource
  void aCachedDataFrameFollowsItsSparksWrites(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.runJava(
        """
        spark.table("tgt").cache().createTempView("by_name");
        spark.read().format("hive-acid").option("table", "tgt").load().filter("id > 0").cache().createTempView("by_format");
        """);
    assertCached(spark, "1");

    spark.run("INSERT INTO tgt VALUES (2, 'b')");
    assertCached(spark, "1", "2");
    spark.run("DELETE FROM tgt WHERE id = 1");
    assertCached(spark, "2");
    mergeQuery(spark, "SELECT 3 AS id, 'c' AS name", "scd=1", "hash=none");
    assertCached(spark, "2", "3");
    sql("INSERT INTO tgt VALUES (4, 'd')");
    assertCached(spark, "2", "3");
    spark.run("REFRESH TABLE tgt");
    assertCached(spark, "2", "3", "4");
    spark.run("TRUNCATE TABLE tgt");
    assertCached(spark);
  }

  @ParameterizedTest
  @EnumSource
  void aCachedTableIsReadFromTheCacheButNotByAMerge(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    spark.run("CACHE TABLE tgt");
    sql("INSERT INTO tgt VALUES (2, 'hive')");
    assertThat(sql(spark, IDS)).containsExactly("1");

    spark.run(
        "MERGE INTO tgt t USING (SELECT id, 'spark' AS name FROM range(2, 4)) s ON t.id = s.id"
            + " WHEN NOT MATCHED THEN INSERT *");
    assertAllRead("SELECT * FROM tgt", "1|a", "2|hive", "3|spark");

    spark.run("UNCACHE TABLE tgt");
    sql("DELETE FROM tgt WHERE id = 1");
    assertAllRead(IDS, "2", "3");
  }

  private static void assertCached(SparkClient spark, String... ids) throws SQLException {
    for (String view : List.of("by_name", "by_format")) {
      assertThat(sql(spark, "SELECT id FROM " + view)).as(view).containsExactlyInAnyOrder(ids);
    }
  }
}
