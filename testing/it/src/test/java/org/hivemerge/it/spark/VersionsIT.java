package org.hivemerge.it.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.hivemerge.it.Fault;
import org.hivemerge.it.Paused;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Earlier versions of a table, and the changes between two of them. */
class VersionsIT extends SparkTest {
  @Tag("core")
  @Test
  void aVersionIsReadUntilItsFilesAreGone() throws Exception {
    createTarget(ID_NAME);
    List<Long> versions = new ArrayList<>();
    for (String statement :
        List.of(
            "INSERT INTO tgt VALUES (1, 'a'), (2, 'a')",
            "UPDATE tgt SET name = 'b' WHERE id = 1",
            "DELETE FROM tgt WHERE id = 2")) {
      spark3.run(statement);
      versions.add(latest());
    }

    assertThat(sql(spark3, "SELECT * FROM tgt VERSION AS OF " + versions.get(0)))
        .containsExactlyInAnyOrder("1|a", "2|a");
    assertThat(
            sql(
                spark4,
                "SELECT name FROM tgt VERSION AS OF %d WHERE id = 1".formatted(versions.get(1))))
        .containsExactly("b");
    assertThat(changes(spark4, versions.get(0), versions.get(2)))
        .containsExactlyInAnyOrder("1|a|deleted", "1|b|added", "2|a|deleted");
    assertFails(
        () -> spark3.run("SELECT * FROM tgt VERSION AS OF 99"),
        "MERGE_BAD_OPTION",
        "no version 99",
        "latest is " + versions.get(2));

    requestCompaction("tgt", "major");
    Fault.COMPACT.happen(hive);
    assertThat(changes(spark4, versions.get(1), versions.get(2))).containsExactly("2|a|deleted");
    // As if the cleaner had been stopped halfway.
    String removed =
        folders("tgt").stream().filter(name -> name.startsWith("delete_")).findFirst().get();
    Files.move(folderOf("tgt").resolve(removed), folderOf("tgt").resolve("_" + removed));
    assertFails(
        () -> spark4.run("SELECT * FROM tgt VERSION AS OF " + versions.get(1)),
        "MERGE_VERSION_GONE",
        "base_");
    awaitNoTransaction();
    Fault.CLEAN.happen(hive);
    assertFails(
        () -> changes(spark3, versions.get(1), versions.get(2)), "MERGE_VERSION_GONE", "base_");
    assertThat(sql(spark3, "SELECT * FROM tgt VERSION AS OF " + latest())).containsExactly("1|b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "CLUSTERED BY (id) INTO 2 BUCKETS", "PARTITIONED BY (name STRING)"})
  void everyVersionAndEveryDifferenceIsWhatTheTableWas(String layout) throws Exception {
    boolean isPartitioned = layout.startsWith("PART");
    createTarget(isPartitioned ? "id INT" : ID_NAME, layout);
    if (IS_HIVE3) {
      spark3 = newSpark(SparkRelease.SPARK3, "dropped_partitions=ignore");
      spark4 = newSpark(SparkRelease.SPARK4, "dropped_partitions=ignore");
    }
    Random random = new Random(layout.length());
    Map<Long, List<String>> states = new LinkedHashMap<>(Map.of(0L, List.of()));
    for (int i = 0; i < 7; i++) {
      String statement =
          i % 3 == 0
              ? "INSERT INTO tgt VALUES (%d, 'a'), (%d, 'b'), (%d, 'a')"
                  .formatted(10 * i, 10 * i + 1, 10 * i + 2)
              : (i % 3 == 1
                      ? "UPDATE tgt SET %s"
                          .formatted(
                              layout.startsWith("CLU")
                                  ? "name = concat(name, '+')"
                                  : "id = id + 100")
                      : "DELETE FROM tgt")
                  + " WHERE id % 3 = "
                  + random.nextInt(3);
      if (random.nextBoolean()) {
        sql(statement);
      } else {
        spark4.run(statement);
      }
      states.put(latest(), target("id, name"));
    }
    assertThat(
            failure(
                () -> spark4.run("INSERT INTO tgt SELECT 1, raise_error('aborted') FROM range(1)")))
        .contains("aborted");
    if (!isPartitioned) {
      compact("tgt", "minor");
    }

    for (Map.Entry<Long, List<String>> state : states.entrySet()) {
      assertThat(sql(spark3, "SELECT id, name FROM tgt VERSION AS OF " + state.getKey()))
          .containsExactlyInAnyOrderElementsOf(state.getValue());
      for (Map.Entry<Long, List<String>> later : states.entrySet()) {
        if (later.getKey() >= state.getKey() && random.nextInt(3) == 0) {
          assertThat(changes(spark4, state.getKey(), later.getKey()))
              .containsExactlyInAnyOrderElementsOf(
                  Stream.concat(
                          only(state.getValue(), later.getValue(), "deleted"),
                          only(later.getValue(), state.getValue(), "added"))
                      .toList());
        }
      }
    }
  }

  @Test
  void filesThatWereReplacedOrRemovedAreNeverTakenForEmpty() throws Exception {
    createTarget(ID_NAME);
    sql("CREATE TABLE parted (id INT) PARTITIONED BY (p INT)" + ACID);
    sql("CREATE TABLE appended (id INT)" + INSERT_ONLY);
    spark3.run("INSERT INTO tgt VALUES (1, 'a')");
    long first = latest();
    sql("ALTER TABLE tgt ADD COLUMNS (extra INT)");
    assertThat(sql(spark3, "SELECT * FROM tgt VERSION AS OF " + first)).containsExactly("1|a|NULL");
    sql("TRUNCATE TABLE tgt");
    spark3.run("INSERT INTO tgt VALUES (2, 'a', 1)");
    assertFails(
        () -> spark3.run("SELECT * FROM tgt VERSION AS OF " + first),
        "MERGE_VERSION_GONE",
        "truncation");

    spark3.run("INSERT INTO appended VALUES (1)");
    spark3.run("INSERT INTO appended VALUES (2)");
    assertThat(sql(spark4, "SELECT * FROM appended VERSION AS OF 1")).containsExactly("1");
    spark3.run("INSERT OVERWRITE appended VALUES (3)");
    assertFails(
        () -> spark4.run("SELECT * FROM appended VERSION AS OF 2"),
        "MERGE_VERSION_GONE",
        "overwrite");

    spark3.run("INSERT INTO parted VALUES (1, 1), (2, 2)");
    sql("ALTER TABLE parted DROP PARTITION (p = 1)");
    assertFails(
        () -> spark4.run("SELECT * FROM parted VERSION AS OF 1"),
        "MERGE_VERSION_GONE",
        "partition");
  }

  @Test
  void aWriteOfSparksThatChangesNothingCostsNoVersion() throws Exception {
    assumeFalse(IS_HIVE3);
    createTarget("id INT", "PARTITIONED BY (p INT)");
    spark3.run("INSERT INTO tgt VALUES (1, 1)");
    spark3.run("DELETE FROM tgt WHERE id = 7");
    assertThat(
            failure(
                () -> spark3.run("INSERT INTO tgt SELECT 2, raise_error('aborted') FROM range(1)")))
        .contains("aborted");
    awaitNoTransaction();
    Fault.FORGET.happen(hive);
    spark3.run("INSERT INTO tgt VALUES (3, 1)");

    assertThat(sql(spark4, "SELECT id FROM tgt VERSION AS OF 1")).containsExactly("1");
  }

  @Test
  void aVersionThatMayStillChangeAndMisplacedOptionsAreRefused() throws Exception {
    createTarget(ID_NAME);
    Gate gate = Gate.in(hive.folder());
    var slow = spark3.start("INSERT INTO tgt SELECT 1, 'a' FROM range(1) WHERE " + gate.passed());
    Paused.await(gate::isReached);
    spark4.run("INSERT INTO tgt VALUES (2, 'a')");
    assertFails(
        () -> spark4.run("SELECT * FROM tgt VERSION AS OF 2"),
        "MERGE_BAD_OPTION",
        "write 1 is open");
    gate.open();
    SparkClient.await(slow);

    String format =
        "return spark.read().format(\"hive-acid\").option(\"table\", \"tgt\").option(\"%s\", \"%s\").load();";
    assertThat(joined(spark4.runJava(format.formatted("from_version", " 1 "))))
        .containsExactly("2|a|added|2");
    assertThat(joined(spark3.runJava(format.formatted("versionAsOf", "1")))).containsExactly("1|a");
    assertFails(
        () -> spark3.runJava(format.formatted("to_version", "1")),
        "MERGE_BAD_OPTION",
        "from_version");
    assertFails(() -> changes(spark3, 2, 1), "MERGE_BAD_OPTION", "from 2 on");
    assertFails(
        () -> spark3.runJava("return spark.read().option(\"from_version\", 1).table(\"tgt\");"),
        "MERGE_BAD_OPTION",
        "hive-acid");
    assertFails(
        () -> spark4.run("SELECT * FROM tgt VERSION AS OF 'main'"), "MERGE_BAD_OPTION", "write id");
    assertFails(
        () -> spark4.run("SELECT * FROM tgt TIMESTAMP AS OF '2026-01-01'"),
        "MERGE_UNSUPPORTED",
        "VERSION AS OF");
  }

  private long latest() throws SQLException {
    return Long.parseLong(sql(spark3, "SELECT row__version FROM tgt LIMIT 1").get(0));
  }

  private static List<String> changes(SparkClient spark, long from, long to) throws SQLException {
    spark.run("SET test.versions=" + from + " " + to);
    return joined(
        spark.runJava(
            """
            String[] versions = spark.conf().get("test.versions").split(" ");
            return spark.read().format("hive-acid").option("table", "tgt")
                .option("from_version", versions[0]).option("to_version", versions[1]).load().drop("row__version");
            """));
  }

  private static Stream<String> only(List<String> rows, List<String> others, String change) {
    return rows.stream().filter(row -> !others.contains(row)).map(row -> row + "|" + change);
  }
}
