package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A source of files, or of a transactional table, is read twice, straight from the readers'
 * vectors.
 */
class FileSourcesIT extends BothEnginesTest {
  /** Few values, so that each column has a dictionary. There are rows for three vectors. */
  private static final String ROWS =
      """
      SELECT id, tinyint(n) AS t, int(n) AS i, bigint(n) AS b, float(n) AS f, n / 8 AS d,
        CAST(n AS DECIMAL(5,1)) AS small, CAST(n AS DECIMAL(15,1)) AS medium, CAST(n AS DECIMAL(30,1)) AS large,
        concat('é', n) AS text, binary(string(n)) AS bytes, n > 3 AS yes, date_add(DATE '1969-12-28', int(n)) AS day,
        timestamp_seconds(n * 5000000 - 9000000) AS instant, TIMESTAMP_NTZ '2026-03-08 02:30:00.000001' + n * INTERVAL 1 DAY AS at,
        array(string(n), NULL) AS list, map('k', n) AS pairs, named_struct('x', array(n), 'y', timestamp_seconds(n)) AS parts,
        int(id %% 2) AS part
      FROM (SELECT id, nullif(id %% 7 + IF(id %% 1000 = 1, %d, 0), 3) AS n FROM range(0, 18000, 1, 1))""";

  @Tag("core")
  @ParameterizedTest
  @CsvSource({"SPARK3, parquet", "SPARK4, parquet"})
  void givesTheRowsOfTheSameQuery(SparkRelease release, String format) throws Exception {
    options.remove("source");
    options.put("scd", "1");
    createTarget(
        "id BIGINT, t TINYINT, i INT, b BIGINT, f FLOAT, d DOUBLE, small DECIMAL(5,1), medium DECIMAL(15,1),"
            + " large DECIMAL(30,1), text STRING, bytes BINARY, yes BOOLEAN, day DATE, instant TIMESTAMP, at TIMESTAMP,"
            + " list ARRAY<STRING>, pairs MAP<STRING,BIGINT>, parts STRUCT<x:ARRAY<BIGINT>,y:TIMESTAMP>, part INT,"
            + " row_hash BIGINT");
    SparkClient spark = spark(release);
    spark.run("SET TIME ZONE 'America/Los_Angeles'");

    assertThat(mergeQuery(spark, inFiles(spark, format, 0)))
        .containsExactly("18000|0|18000|0|0|0|0|0");
    String changed = inFiles(spark, format, 20);
    assertThat(mergeQuery(spark, changed)).containsExactly("18000|0|0|18|17982|0|0|0");

    assertThat(mergeQuery(spark, ROWS.formatted(20).replace('\n', ' ')))
        .containsExactly("18000|0|0|0|18000|0|0|0");
    assertThat(mergeQuery(spark, changed + " WHERE part = (SELECT max(id) FROM range(2))"))
        .containsExactly("9000|0|0|0|9000|0|0|0");
    assertThat(faultsInTarget()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"SPARK3, orc", "SPARK4, orc"})
  void andSoDoesOrc(SparkRelease release, String format) throws Exception {
    givesTheRowsOfTheSameQuery(release, format);
  }

  /** Spark's readers work in another way beyond 100 columns. */
  @ParameterizedTest
  @CsvSource({"SPARK3, parquet", "SPARK4, orc", "SPARK3, acid", "SPARK4, acid"})
  void aLargeLoadIsWrittenByTheTasksThatReadIt(SparkRelease release, String format)
      throws Exception {
    options.remove("source");
    options.put("scd", "1");
    createTarget("id BIGINT, " + each("c%d STRING") + ", row_hash BIGINT");
    SparkClient spark = spark(release);
    String table =
        (format.equals("acid") ? "acid." + database + "." : "spark_catalog.default.") + database;
    String rows = "SELECT id, " + each("concat(id, '-%d') AS c%1$d") + " FROM range(%d, %d, 1, 1)";
    spark.run(
        "CREATE TABLE %s %s AS %s"
            .formatted(
                table, format.equals("acid") ? "" : "USING " + format, rows.formatted(0, 100)));
    spark.run("INSERT INTO " + table + " " + rows.formatted(100, 200));
    spark.run("SET spark.sql.adaptive.advisoryPartitionSizeInBytes=100k");

    assertThat(mergeQuery(spark, "SELECT * FROM " + table)).containsExactly("200|0|200|0|0|0|0|0");

    assertThat(bucketFiles("tgt")).hasSize(1);
    assertThat(faultsInTarget()).isEmpty();
    sql("DELETE FROM tgt WHERE id IN (7, 107)");
    assertAllRead("SELECT count(*), sum(id), max(c119) FROM tgt", "198|19786|99-119");
    assertThat(mergeQuery(spark, "SELECT * FROM " + table)).containsExactly("200|0|2|0|198|0|0|0");
  }

  @Test
  void aTransactionalSourceGivesNoDeletedRow() throws Exception {
    options.remove("source");
    options.put("scd", "1");
    createTarget("id BIGINT, name STRING, row_hash BIGINT");
    SparkClient spark = spark(SparkRelease.SPARK3);
    String source = "acid." + database + ".src";
    spark.run("CREATE TABLE " + source + " AS SELECT id, concat('n', id) AS name FROM range(5000)");
    spark.run("DELETE FROM " + source + " WHERE id % 3 = 0");
    mergeQuery(spark, "SELECT * FROM " + source);
    spark.run("UPDATE " + source + " SET name = 'other' WHERE id % 500 = 1");

    assertThat(mergeQuery(spark, "SELECT * FROM " + source))
        .containsExactly("3333|0|0|7|3326|0|0|0");
    assertThat(target("id, name")).containsExactlyInAnyOrderElementsOf(sql("SELECT * FROM src"));
  }

  private static String each(String column) {
    return IntStream.range(0, 120).mapToObj(column::formatted).collect(Collectors.joining(", "));
  }

  private String inFiles(SparkClient spark, String format, int change) throws Exception {
    String table = "spark_catalog.default.%s_%d".formatted(database, change);
    spark.run(
        "CREATE TABLE %s USING %s PARTITIONED BY (part) AS %s"
            .formatted(table, format, ROWS.formatted(change)));
    return "SELECT * FROM " + table;
  }
}
