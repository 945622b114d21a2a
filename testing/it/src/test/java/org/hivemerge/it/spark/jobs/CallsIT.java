package org.hivemerge.it.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.Servers;
import org.hivemerge.it.Shell;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** CALL hive_merge as people type it. The shared scenarios test the jobs' rules. */
class CallsIT extends SparkTest {
  private SparkClient spark;

  /** A metastore on MariaDB stores a question mark for that character. */
  @Test
  @Tag("core")
  void aStoredPredicateKeepsItsCharactersOrIsRefused() throws Exception {
    spark3.run("CREATE TEMPORARY VIEW src AS SELECT * FROM VALUES (1, '删'), (2, '?') t(id, op)");
    spark3.run(
        "CALL hive_merge.init(target => 'tgt', source => 'src', key => 'id', scd => 1, delete_when => \"op = '删'\", apply => true)");
    String merge = "CALL hive_merge.merge(target => 'tgt', source => 'src')";

    if (Boolean.getBoolean("mariadb")) {
      assertFails(() -> spark3.run(merge), "MERGE_BAD_OPTION", "question marks");
      sql("ALTER TABLE tgt SET TBLPROPERTIES ('merge.delete_when'=\"op = '\\\\u5220'\")");
    }
    spark3.run(merge);

    assertThat(target("id")).containsExactly("2");
  }

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aTableLivesWithoutHive(SparkRelease release) throws Exception {
    spark = spark(release);
    stageInSpark("(1, 'a'), (2, 'b')");
    String init = "source => 'updates', key => 'id', scd => 2, time_type => 'date'";
    assertThat(call("init", init))
        .contains("column|valid_to|DATE|NULL", "property|merge.key|id|NULL")
        .last()
        .asString()
        .startsWith("applied|NULL|false");
    assertThat(sql("SHOW TABLES")).isEmpty();
    call("init", init + ", apply => true");

    assertThat(call("merge", "as_of => DATE '2026-01-01'")).containsExactly("2|0|2|0|0|0|0|0");
    stageInSpark("(1, 'c')");
    assertThat(call("diff", "")).containsExactly("update|1|name|a|c");
    call("merge", "as_of => '2026-02-01', max_rejected => 1e-4");
    assertThat(call("changes", "since => '2026-01-02'"))
        .containsExactly("2026-02-01|update|1|name|a|c");
    assertThat(call("erase", "where => \"name = 'b'\"")).containsExactly("1|1|0|1");
    assertThat(call("erase_status", "")).containsExactly("1|false|" + database + ".tgt");
    assertThat(call("check", "")).isEmpty();

    options.clear();
    options.put("target", "tgt");
    assertThat(call("history", ""))
        .hasSize(3)
        .isEqualTo(run("history.hql"))
        .first()
        .asString()
        .endsWith("|4|2");
    assertAllRead("SELECT name, valid_to FROM tgt", "a|2026-02-01", "c|NULL");
  }

  @ParameterizedTest
  @EnumSource
  void aBadArgumentGetsOneLineThatNamesIt(SparkRelease release) throws Exception {
    spark = spark(release);
    createTarget(ID_NAME + ", row_hash BIGINT");
    stageInSpark("(1, 'a')");
    String good = "source => 'updates', scd => 1, ";
    Map<String, String> words =
        Map.ofEntries(
            Map.entry(good + "key => id", "key must be a text in quotes"),
            Map.entry(good + "key => array('id')", "key must be"),
            Map.entry(good + "key => (SELECT 'id')", "key must be"),
            Map.entry(good + "'id'", "Argument 4 has no name"),
            Map.entry(good + "kye => 'id'", "nearest known one is merge.key"),
            Map.entry(good + "key => 'id', KEY => 'name'", "key is set twice"),
            Map.entry(good + "key => NULL", "key is not set"),
            Map.entry(good + "key => 'id', wait => true", "wait is not an option"),
            Map.entry("key => 'id', scd => 1", "source is not set"),
            Map.entry("key => 'id', scd => 1, source => 'nothing'", "source is 'nothing'"),
            Map.entry(
                "key => 'id', scd => 1, source => 'updates; DROP TABLE tgt'",
                "source is 'updates;"),
            Map.entry("key => 'id', scd => 1, source => 'tgt'", "source names the target"));
    words.forEach(
        (arguments, word) -> assertFails(() -> call("merge", arguments), "MERGE_BAD_OPTION", word));
    assertFails(() -> call("marge", ""), "MERGE_BAD_OPTION", "nearest one is merge");
    assertThat(failure(() -> spark.run("EXPLAIN CALL hive_merge.rehash(target => 'tgt')")))
        .contains(spark == spark4 ? "MERGE_UNSUPPORTED: A job has no plan" : "PARSE_SYNTAX_ERROR");
    assertFails(() -> call("compact", "wait => 'long'"), "MERGE_BAD_OPTION", "wait is 'long'");
    assertFails(
        () -> spark.run("CALL hive_merge.history()"), "MERGE_BAD_OPTION", "target is not set");
    for (String job : List.of("merge", "check", "history", "erase_status", "compact")) {
      assertFails(
          () -> spark.run("CALL hive_merge." + job + "(target => 'nothing')"),
          "MERGE_BAD_OPTION",
          "no such table");
    }
    assertThat(failure(() -> spark.run("CALL hive_merge.history(target => 'tgt') FROM tgt")))
        .containsAnyOf("nothing may follow", "PARSE_SYNTAX_ERROR");
    assertThat(failure(() -> spark.run("CALL hive_merge.history(target => :t)")))
        .containsAnyOf("target is a parameter marker", "UNBOUND_SQL_PARAMETER");
    assertThat(target("id")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aCallRunsOnceHoweverItIsSpelt(SparkRelease release) throws Exception {
    spark = spark(release);
    createTarget(ID_NAME + ", row_hash BIGINT");
    stageInSpark("(1, 'a')");

    assertThat(
            joined(
                spark.runJava(
                    """
        Dataset<Row> counts = spark.sql("-- load\\n/* it */ call `Hive_Merge` . MERGE (Target => ?, source => 'updates', `key` => ?, scd => ?) ;", new Object[] {"tgt", "id", 1});
        counts.collectAsList();
        return counts.select("inserted");""")))
        .containsExactly("1");
    assertThat(call("history", "")).singleElement().asString().contains("|updates|");
    // Spark's own errors keep their class.
    assertThat(failure(() -> spark.run("SELECT FROM FROM"))).doesNotContain("MERGE_");
  }

  @ParameterizedTest
  @EnumSource
  void theSourceIsAnyTableOrView(SparkRelease release) throws Exception {
    spark = spark(release);
    createTarget("id INT, row_hash BIGINT");
    sql(
        "ALTER TABLE tgt SET TBLPROPERTIES ('merge.key'='id', 'merge.scd'='1', 'merge.source'='%s.staged')"
            .formatted(database));
    spark.run("CREATE TABLE staged AS SELECT 1 AS id");
    spark.run("CREATE DATABASE spark_catalog." + database);
    spark.run(
        "CREATE TABLE spark_catalog.%s.files USING parquet AS SELECT 2 AS id".formatted(database));
    spark.run("CREATE GLOBAL TEMPORARY VIEW %s AS SELECT 3 AS id".formatted(database));
    spark.run("CREATE TEMPORARY VIEW tgt AS SELECT 4 AS id");
    spark.run("USE spark_catalog.default");

    for (String source :
        List.of("NULL", "'%s.files'", "'global_temp.%s'", "'TGT'", "' acid . `%s`.staged'")) {
      spark.run(
          ("CALL hive_merge.merge(target => 'acid.%s.tgt', source => "
                  + source.replace("%s", "%<s")
                  + ")")
              .formatted(database));
    }

    assertThat(target("id")).containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @ParameterizedTest
  @EnumSource
  void aCompactionIsAwaited(SparkRelease release) throws Exception {
    spark = spark(release);
    createTarget("id INT, seq INT, row_hash BIGINT", "PARTITIONED BY (name STRING)");
    for (String rows : List.of("(1, 'a', 1), (2, 'b', 1)", "(1, 'a', 2)")) {
      spark.run("CREATE OR REPLACE TEMPORARY VIEW updates (id, name, seq) AS VALUES " + rows);
      call("merge", "source => 'updates', key => 'id', scd => 1, sequence => 'seq'");
    }
    assertThat(call("history", "").get(0)).endsWith("|4|1");

    assertFails(() -> call("compact", "dry_run => true"), "MERGE_BAD_OPTION", "history");
    assertThat(call("compact", ""))
        .containsExactly(
            database + ".tgt|name=a|3|1|initiated", database + ".tgt__events|NULL|3|1|initiated");
    assertFails(() -> call("compact", "wait => '1s'"), "MERGE_NOT_COMPACTED", "name=a (initiated)");
    var waiting = spark.start("CALL hive_merge.compact(target => 'tgt', wait => true)");
    Paused.await(
        () -> {
          Fault.COMPACT.happen(hive);
          return waiting.isDone();
        });

    assertThat(joined(SparkClient.await(waiting)))
        .hasSize(2)
        .allMatch(row -> row.matches(".*(ready for cleaning|succeeded)"));
    awaitNoTransaction();
    Fault.CLEAN.happen(hive);
    assertThat(call("history", "").get(0)).endsWith("|2|0");
    assertThat(call("compact", "wait => true")).isEmpty();
  }

  /** The command surveys a table by SQL, and Spark row by row. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SPARK3 | sk BIGINT, start_date DATE, end_date DATE, is_current STRING | (1, 'a', 1, '1900-01-01', '2026-01-31', 'N'), (1, 'b', 2, '2026-02-01', '9999-12-31', 'Y'), (2, 'a', 3, '1900-01-01', '9999-12-31', 'Y')
      SPARK4 | valid_from STRING, valid_to STRING | (1, 'a', '2026-01-01 10:00:00', '2026-02-01 09:59:59'), (1, 'b', '2026-02-01 10:00:00', NULL)
      SPARK4 | valid_from INT, valid_to INT, active INT | (1, 'a', 3, 7, 0), (1, 'b', 7, 99999, 1)
      """)
  void initAdoptsATableAsTheCommandDoes(SparkRelease release, String columns, String rows)
      throws Exception {
    spark = spark(release);
    sql("CREATE TABLE src (" + ID_NAME + ")" + ACID);
    for (String table : List.of("tgt", "twin")) {
      sql("CREATE TABLE %s (%s, %s)%s".formatted(table, ID_NAME, columns, ACID));
      sql("INSERT INTO " + table + " VALUES " + rows);
    }

    call("init", "source => 'src', key => 'id', scd => 2, apply => true");
    Shell shell = new Shell(hive);
    shell.succeed(
        "scripts/hive-merge init --url \"$URL\" --jar '%s' --target %s.twin --source %<s.src --key id --scd 2 --apply"
            .formatted(Servers.JAR, database));

    assertThat(optionsOf("tgt"))
        .hasSizeGreaterThan(4)
        .containsExactlyInAnyOrderElementsOf(optionsOf("twin"));
    assertThat(target("*")).containsExactlyInAnyOrderElementsOf(sql("SELECT * FROM twin"));
    assertThat(call("check", "")).isEmpty();
  }

  private List<String> optionsOf(String table) throws SQLException {
    return sql("SHOW TBLPROPERTIES " + table).stream()
        .filter(row -> row.startsWith("merge."))
        .toList();
  }

  private void stageInSpark(String rows) throws SQLException {
    spark.run("CREATE OR REPLACE TEMPORARY VIEW updates (id, name) AS VALUES " + rows);
  }

  private List<String> call(String job, String arguments) throws SQLException {
    return sql(
        spark,
        "CALL hive_merge.%s(target => 'tgt'%s)"
            .formatted(job, arguments.isEmpty() ? "" : ", " + arguments));
  }
}
