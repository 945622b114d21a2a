package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import java.util.stream.IntStream;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive runs in New York's time zone, and the Sparks in that of Lord Howe Island. */
class TypesIT extends SparkTest {
  private static final String COLUMNS =
      "id INT, b BOOLEAN, t TINYINT, s SMALLINT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(18,2),"
          + " w DECIMAL(38,10), x STRING, v VARCHAR(3), c CHAR(3), y BINARY, day DATE, at TIMESTAMP,"
          + " a ARRAY<STRUCT<`date`:DATE,n:ARRAY<INT>>>, k MAP<STRING,DECIMAL(4,1)>, r STRUCT<p:STRING,q:TIMESTAMP>";
  private static final String AS_TEXT =
      "SELECT id, b, t, s, l, f, d, CAST(m * 100 AS BIGINT), CAST(w AS DECIMAL(38,10)) = %s, hex(x), v,"
          + " rtrim(c), hex(y), CAST(day AS STRING), CAST(at AS STRING), CAST(a[0].`date` AS STRING),"
          + " a[0].n[1], CAST(k['z'] * 10 AS INT), r.p, CAST(r.q AS STRING) FROM %s";
  private static final String WIDE = "-9999999999999999999999999999.9999999999BD";

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void everyTypeGoesBothWaysUnchanged(SparkRelease release) throws Exception {
    createTarget(COLUMNS);
    sql("CREATE TABLE copy (" + COLUMNS + ")" + ACID);
    List<String> times =
        List.of(
            "0001-01-01 00:00:00",
            "1500-01-01 12:00:00",
            "1582-10-15 00:00:00",
            "1899-12-31 23:59:59.5",
            "1969-12-31 23:59:58.999999",
            "2026-03-08 02:30:00",
            "2026-10-04 02:15:00.000001",
            "9999-12-31 23:59:59.999999");
    stage(
        "id INT, at STRING",
        IntStream.range(0, times.size())
            .mapToObj(i -> i + "|" + times.get(i))
            .toArray(String[]::new));
    sql(
        "INSERT INTO tgt SELECT id, true, -128, 32767, -9223372036854775807L - 1, 1.5, CAST('NaN' AS DOUBLE),"
            + (" -9999999999999999.99BD, "
                + WIDE
                + ", IF(id = 0, '', 'é\uD83D\uDE00 '), 'ab ', 'é', unhex('00FF'),")
            + " CAST(substr(at, 1, 10) AS DATE), CAST(at AS TIMESTAMP),"
            + " array(named_struct('date', CAST(substr(at, 1, 10) AS DATE), 'n', array(1, id))),"
            + " map('z', CAST(1.5 AS DECIMAL(4,1))), named_struct('p', 'P', 'q', CAST(at AS TIMESTAMP)) FROM src");
    spark(release).run("INSERT INTO tgt VALUES (99" + ", NULL".repeat(17) + ")");

    spark(release).run("INSERT INTO copy SELECT * FROM tgt");

    List<String> inHive = sql(AS_TEXT.formatted(WIDE, "tgt"));
    assertThat(inHive).hasSize(times.size() + 1);
    times.forEach(time -> assertThat(inHive).anyMatch(row -> row.endsWith("|P|" + time)));
    assertAllRead(AS_TEXT.formatted(WIDE, "tgt"), inHive);
    compact("copy", "major");
    assertAllRead(AS_TEXT.formatted(WIDE, "copy"), inHive);
  }

  @Test
  void longListsAndTextsSurviveManyBatches() throws Exception {
    spark3.run(
        "CREATE TABLE tgt AS SELECT id, repeat('x', int(id % 7) * 300) AS text,"
            + " IF(id % 5 = 0, NULL, transform(sequence(0, id % 40), i -> IF(i = 3, NULL, named_struct('s', string(i))))) AS list"
            + " FROM range(9000)");
    spark4.run("DELETE FROM tgt WHERE id % 2 = 1");

    // Hive 3 takes no nested value for NULL, so the size tells.
    assertAllRead(
        "SELECT sum(length(text)), sum(IF(size(list) >= 0, size(list), 0)),"
            + " sum(IF(size(list) > 11, CAST(list[11].s AS INT), 0)), sum(IF(size(list) >= 0, 1, 0)) FROM tgt",
        "4049400|75600|29700|3600");
  }

  @Test
  void aUnionIsAStructWithATag() throws Exception {
    sql("SET hive.vectorized.execution.enabled=false");
    createTarget("id INT, u UNIONTYPE<INT,STRING>");
    sql("INSERT INTO tgt SELECT 1, create_union(0, 5, 'a')");
    spark3.run("INSERT INTO tgt VALUES (2, (1, NULL, 'b')), (3, NULL)");

    assertThat(sql("SELECT * FROM tgt"))
        .containsExactlyInAnyOrder("1|{0:5}", "2|{1:\"b\"}", "3|NULL");
    assertThat(sql(spark4, "SELECT id, u.* FROM tgt"))
        .containsExactlyInAnyOrder("1|0|5|NULL", "2|1|NULL|b", "3|NULL|NULL|NULL");
    assertFails(
        () -> spark4.run("INSERT INTO tgt VALUES (4, (0, 1, 'b'))"), "MERGE_LOSSY_VALUE", "union");
  }

  @Test
  void aTypeThatHiveCannotReadFromOrcIsRefused() throws Exception {
    assumeFalse(IS_HIVE3);
    createTarget("at TIMESTAMP WITH LOCAL TIME ZONE");
    sql("INSERT INTO tgt SELECT CAST('2026-01-01 00:00:00 UTC' AS TIMESTAMP WITH LOCAL TIME ZONE)");

    assertThat(failure(() -> sql("SELECT * FROM tgt"))).contains("Unknown type");
    assertFails(() -> spark3.run("SELECT * FROM tgt"), "MERGE_UNSUPPORTED", "at timestamp with");
  }

  @ParameterizedTest
  @EnumSource
  void aValueThatWouldChangeIsRefused(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id INT, day DATE, at TIMESTAMP", "PARTITIONED BY (p STRING)");
    sql("INSERT INTO tgt VALUES (1, NULL, '2026-01-01 00:00:00.123456789', 'a')");

    for (String values :
        List.of(
            "DATE '1582-10-10', NULL, 'a'",
            "DATE '+10000-01-01', NULL, 'a'",
            "NULL, TIMESTAMP_NTZ '0000-01-01 00:00:00', 'a'",
            "NULL, TIMESTAMP_NTZ '1969-12-31 23:59:59.5', 'a'",
            "NULL, NULL, ''",
            "NULL, NULL, '__HIVE_DEFAULT_PARTITION__'")) {
      assertFails(
          () -> spark.run("INSERT INTO tgt VALUES (2, " + values + ")"),
          "MERGE_LOSSY_VALUE",
          "cannot hold");
    }
    // Derby ignores spaces at the end of a text.
    assertFails(
        () -> spark.run("INSERT INTO tgt VALUES (2, NULL, NULL, 'a ')"),
        "MERGE_METASTORE_REFUSED",
        "p=a ");
    assertFails(
        () -> spark.run("UPDATE tgt SET id = 3"),
        "MERGE_LOSSY_VALUE",
        "00:00:00.123456789",
        "nanos");

    assertAllRead("SELECT id FROM tgt", "1");
    assertThat(sql(newSpark(release, "nanos= Truncate"), "SELECT string(at) FROM tgt"))
        .containsExactly("2026-01-01 00:00:00.123456");
  }

  @Test
  void partitionValuesOfEveryKindNameHivesPartitions() throws Exception {
    createTarget("id INT", "PARTITIONED BY (s STRING, n INT, day DATE, b BOOLEAN)");
    String odd = "'a/b=c%20 #?:[*]\"é', -1, DATE '1500-01-01', true";
    spark3.run("INSERT INTO tgt VALUES (1, " + odd + "), (2, '..', NULL, NULL, false)");
    spark4.run("UPDATE tgt SET id = id + 10");
    sql("INSERT INTO tgt SELECT 3, " + odd);

    assertThat(sql("SHOW PARTITIONS tgt")).hasSize(2);
    assertAllRead(
        "SELECT id, s, n, CAST(day AS STRING), b FROM tgt",
        "11|a/b=c%20 #?:[*]\"é|-1|1500-01-01|true",
        "3|a/b=c%20 #?:[*]\"é|-1|1500-01-01|true",
        "12|..|NULL|NULL|false");
    assertAllRead("SELECT id FROM tgt WHERE n IS NULL", "12");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void rowsGoToHivesBuckets(int version) throws Exception {
    String columns =
        "b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(9,2),"
            + " x STRING, v VARCHAR(9), c CHAR(9), day DATE";
    for (String table : List.of("by_hive", "by_spark")) {
      sql(
          "CREATE TABLE %s (%s) CLUSTERED BY (b, t, s, i, l, f, d, m, x, v, c, day) INTO 7 BUCKETS%s"
              .formatted(
                  table, columns, ACID.replace(")", ", 'bucketing_version'='" + version + "')")));
    }
    spark3.run(
        "CREATE TABLE rows_ AS SELECT id % 2 = 0 AS b, tinyint(id - 20) AS t, smallint(id * -7) AS s, int(id) AS i,"
            + " id * 9876543210 AS l, float(id / 3) AS f, id / -7 AS d, CAST(id * 2.5 AS DECIMAL(9,2)) AS m,"
            + " nullif(repeat('é', int(id % 5)), 'é') AS x, concat('v', id) AS v, concat(id, 'ü') AS c,"
            + " date_add(DATE '1969-12-20', int(id)) AS day FROM range(40)");
    sql("INSERT INTO by_hive SELECT * FROM rows_");
    spark4.run("INSERT INTO by_spark SELECT * FROM rows_");

    assertThat(sql(spark3, "SELECT i, row__bucket FROM by_spark"))
        .containsExactlyInAnyOrderElementsOf(sql(spark3, "SELECT i, row__bucket FROM by_hive"));
    assertThat(bucketFiles("by_spark")).hasSizeBetween(5, 7);
  }
}
