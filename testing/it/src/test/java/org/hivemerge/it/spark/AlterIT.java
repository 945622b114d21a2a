package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Spark's ALTER TABLE and REPLACE TABLE. Where Hive has the statement, a twin table gets it from
 * Hive.
 */
class AlterIT extends SparkTest {
  /** Hive 3's metastore cannot change the columns of a table that has a constraint. */
  private static final String COLUMNS =
      (IS_HIVE3 ? "id INT" : "id INT NOT NULL") + ", n SMALLINT, d DECIMAL(5,2), v VARCHAR(3)";

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void itLeavesWhatHivesStatementWould(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    for (String table : List.of("tgt", "twin")) {
      spark.run(
          "CREATE TABLE %s (%s, p STRING) PARTITIONED BY (p) TBLPROPERTIES ('gone'='soon')"
              .formatted(table, COLUMNS));
      spark.run("INSERT INTO " + table + " VALUES (1, -2, 3.25, 'abc', 'a'), (2, 0, 0, '', 'b')");
    }
    Map<String, String> statements = new LinkedHashMap<>();
    statements.put(
        "ADD COLUMNS (Added CHAR(2) COMMENT 'new', l ARRAY<INT>)",
        "ADD COLUMNS (Added CHAR(2) COMMENT 'new', l ARRAY<INT>) CASCADE");
    statements.put("ALTER COLUMN n TYPE BIGINT", "CHANGE n n BIGINT CASCADE");
    statements.put("ALTER COLUMN d TYPE DECIMAL(20,4)", "CHANGE d d DECIMAL(20,4) CASCADE");
    statements.put("ALTER COLUMN v TYPE STRING", "CHANGE v v STRING CASCADE");
    statements.put("ALTER COLUMN v COMMENT 'it\\'s'", "CHANGE v v STRING COMMENT 'it\\'s' CASCADE");
    for (String same :
        List.of(
            "SET TBLPROPERTIES ('merge.key'='id')",
            "UNSET TBLPROPERTIES ('gone')",
            "ADD PARTITION (p='c/d') PARTITION (p='e')",
            "DROP PARTITION (p='b')",
            "DROP IF EXISTS PARTITION (p='e'), PARTITION (p='x') PURGE")) {
      statements.put(same, same);
    }

    for (Map.Entry<String, String> statement : statements.entrySet()) {
      spark.run("ALTER TABLE tgt " + statement.getKey());
      sql("ALTER TABLE twin " + statement.getValue());
    }

    for (String question :
        List.of(
            "DESCRIBE %s",
            "DESCRIBE %s PARTITION (p='a')", "SHOW PARTITIONS %s", "SHOW TBLPROPERTIES %s")) {
      assertThat(withoutTimes(question.formatted("tgt")))
          .isEqualTo(withoutTimes(question.formatted("twin")));
    }
    assertThat(files("tgt")).contains("p=c%2Fd").doesNotContain("p=b", "p=e");
    assertThat(sql("DESCRIBE EXTENDED tgt").toString().contains("Not Null"))
        .isEqualTo(sql("DESCRIBE EXTENDED twin").toString().contains("Not Null"));
    spark.run("INSERT INTO tgt VALUES (3, 5000000000, 123456.7891, 'longer', 'xy', NULL, 'a')");
    assertAllRead(
        "SELECT id, n, d, v, added FROM tgt",
        "1|-2|3.2500|abc|NULL",
        "3|5000000000|123456.7891|longer|xy");
  }

  @ParameterizedTest
  @EnumSource
  void aRenamedTableKeepsItsRowsAndItsMemory(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    createTarget("id INT, seq INT, row_hash BIGINT");
    String merge =
        "CALL hive_merge.merge(target => '%s', source => 'events', key => 'id', scd => 1, sequence => 'seq')";
    spark.run("CREATE TEMPORARY VIEW events AS SELECT 1 AS id, 5 AS seq");
    spark.run(merge.formatted("tgt"));

    spark.run("ALTER TABLE tgt RENAME TO moved");
    spark.run("ALTER TABLE moved RENAME TO acid." + database + ".last");

    spark.run("CREATE OR REPLACE TEMPORARY VIEW events (id, seq) AS VALUES (1, 4), (2, 1)");
    spark.run(merge.formatted("last"));
    assertAllRead("SELECT id, seq FROM `last`", "1|5", "2|1");
    assertThat(folderOf("tgt")).doesNotExist();
    assertThat(failure(() -> spark.run("ALTER TABLE last RENAME TO tgt__events")))
        .contains("ALREADY_EXISTS");
  }

  @ParameterizedTest
  @EnumSource
  void aRenamedColumnKeepsItsValues(SparkRelease release) throws Exception {
    spark(release).run("CREATE TABLE tgt AS SELECT 1 AS id, 'a' AS name");
    String rename = "ALTER TABLE tgt RENAME COLUMN name TO Label";
    if (IS_HIVE3) {
      assertFails(
          () -> spark(release).run(rename), "MERGE_UNSUPPORTED", "orc.force.positional.evolution");
      sql("SET orc.force.positional.evolution=true");
    }

    (IS_HIVE3 ? newSpark(release, "orc.force.positional.evolution=true") : spark(release))
        .run(rename);

    assertAllRead("SELECT label FROM tgt", "a");
  }

  @ParameterizedTest
  @EnumSource
  void whatTheRowsWouldNotSurviveIsRefused(SparkRelease release) throws Exception {
    createTarget(
        "id INT, f FLOAT, n INT, s STRUCT<a:INT>",
        "PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 2 BUCKETS");
    Files.writeString(Files.createDirectory(folderOf("tgt").resolve("p=1")).resolve("stray"), "x");
    List<String> before = sql("DESCRIBE FORMATTED tgt");

    for (String change :
        List.of(
            "DROP COLUMN n",
            "ALTER COLUMN n FIRST",
            "ADD COLUMN x INT FIRST",
            "ADD COLUMN x INT NOT NULL",
            "ADD COLUMN s.b INT",
            "ADD COLUMNS (x INT, y INTERVAL DAY)",
            "ALTER COLUMN id TYPE BIGINT",
            "ALTER COLUMN p TYPE BIGINT",
            "ALTER COLUMN f TYPE DOUBLE",
            "ALTER COLUMN n TYPE STRING",
            "RENAME COLUMN id TO x",
            "RENAME COLUMN n TO `a:b`",
            "SET TBLPROPERTIES ('transactional'='false')",
            "UNSET TBLPROPERTIES ('bucketing_version')",
            "SET LOCATION '/elsewhere'",
            "ADD PARTITION (p=2) LOCATION '/elsewhere'")) {
      assertFails(() -> spark(release).run("ALTER TABLE tgt " + change), "MERGE_UNSUPPORTED", ". ");
    }
    assertFails(
        () -> spark(release).run("ALTER TABLE tgt ADD PARTITION (p=1)"),
        "MERGE_BAD_TARGET",
        "holds files");

    assertThat(sql("DESCRIBE FORMATTED tgt")).isEqualTo(before);
  }

  @Test
  void aChangeOfColumnsWaitsForReadersAndEndsNoVersion() throws Exception {
    spark3.run("CREATE TABLE tgt PARTITIONED BY (p) AS SELECT 1 AS id, 'a' AS p");
    Gate gate = Gate.in(hive.folder());
    var reading = spark3.start("SELECT id FROM tgt WHERE " + gate.passed());
    Paused.await(gate::isReached);

    spark4.run("ALTER TABLE tgt SET TBLPROPERTIES ('a'='b')");
    var altering = spark4.start("ALTER TABLE tgt ADD COLUMN n INT");
    Paused.await(this::aLockWaits);
    gate.open();

    assertThat(joined(SparkClient.await(reading))).containsExactly("1");
    SparkClient.await(altering);
    if (!IS_HIVE3) {
      assertThat(sql(spark3, "SELECT * FROM tgt VERSION AS OF 1")).containsExactly("1|NULL|a");
      spark3.run("ALTER TABLE tgt DROP PARTITION (p='a')");
      assertFails(
          () -> spark3.run("SELECT * FROM tgt VERSION AS OF 1"), "MERGE_VERSION_GONE", "partition");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTableIsReplacedOnlyOnceItsQueryHasSucceeded(SparkRelease release) throws Exception {
    SparkClient spark = spark(release);
    sql("SET hive.query.results.cache.enabled=true");
    sql("SET hive.query.results.cache.directory=" + hive.folder().resolve("results"));
    for (int rows = 1; rows <= 3; rows++) {
      spark.runJava(
          "spark.range(%d).write().mode(\"overwrite\").saveAsTable(\"tgt\");".formatted(rows));
      assertThat(sql("SELECT count(DISTINCT id) FROM tgt")).containsExactly("" + rows);
    }
    assertThat(
            failure(
                () ->
                    spark.run(
                        "REPLACE TABLE tgt AS SELECT string(raise_error('broken')) AS x FROM tgt")))
        .contains("broken");
    assertAllRead("SELECT * FROM tgt", "0", "1", "2");

    spark.runJava(
        "spark.table(\"tgt\").selectExpr(\"id % 2 AS p\", \"string(id) AS s\").writeTo(\"tgt\").partitionedBy(col(\"p\")).createOrReplace();");
    sql("INSERT INTO tgt PARTITION (p=1) VALUES ('x')");
    assertAllRead("SELECT * FROM tgt", "0|0", "1|1", "2|0", "x|1");

    spark.run("REPLACE TABLE tgt (n INT)");
    assertAllRead("SELECT n FROM tgt");
    assertThat(sql("SHOW TABLES")).containsExactly("tgt");
    assertThat(files("")).noneMatch(file -> file.contains("hive_merge_"));
  }

  private List<String> withoutTimes(String question) throws SQLException {
    return sql(question).stream()
        .filter(row -> !row.matches("(?s)(last_modified_|transient_).*"))
        .toList();
  }
}
