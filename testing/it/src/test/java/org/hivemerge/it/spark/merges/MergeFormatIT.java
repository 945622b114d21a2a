package org.hivemerge.it.spark.merges;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.it.spark.rig.Gate;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What only a merge from Spark has: its options' spelling, its sources, and its ways to the files.
 */
class MergeFormatIT extends BothEnginesTest {
  @BeforeEach
  void leaveTheSourceUnnamed() {
    options.remove("source");
  }

  @ParameterizedTest
  @EnumSource
  void optionsAsPeopleTypeThem(SparkRelease release) throws Exception {
    createTarget(NUMBERED);
    SparkClient spark = spark(release);
    String rows = "SELECT 1 AS ID, 'a' AS Name";
    String write = "spark.sql(\"" + rows + "\").write().format(\"hive-merge\")";
    String counts =
        "return spark.read().format(\"hive-merge\").option(\"target\", \"tgt\").load();";
    assertFails(() -> spark.runJava(counts), "MERGE_BAD_OPTION", "last merge in this session");

    assertThat(
            joined(
                spark.runJava(
                    write
                        + ".option(\"Target\", \" `acid`.`%s`.TGT \").option(\"merge.KEY\", \"Id\").option(\"scd\", 2).option(\"as_of\", 5).save();"
                            .formatted(database)
                        + counts)))
        .containsExactly("1|0|1|0|0|0|0|0|false|" + sql("SELECT ROW__ID.writeid FROM tgt").get(0));

    assertFails(
        () -> spark.runJava(write + ".mode(\"overwrite\").save();"),
        "MERGE_BAD_OPTION",
        "append",
        "snapshot");
    assertFails(() -> spark.runJava(write + ".save();"), "MERGE_BAD_OPTION", "target is not set");
    options.put("as_of", "6");
    assertFails(
        () -> mergeQuery(spark, rows, "key="), "MERGE_BAD_OPTION", ".option(\"key\", \"id\")");
    assertFails(() -> mergeQuery(spark, rows, "dryrun=true"), "MERGE_BAD_OPTION", "dry_run");
    assertFails(() -> mergeQuery(spark, rows, "merge.key=name"), "MERGE_BAD_OPTION", "set twice");
    assertFails(() -> mergeQuery(spark, rows, "action=delete"), "MERGE_BAD_OPTION", "erase");
    assertFails(
        () -> mergeQuery(spark, rows, "target=tgt; DROP TABLE tgt"),
        "MERGE_BAD_OPTION",
        "no such table");
    assertFails(() -> mergeQuery(spark, rows, "target=other.x.tgt"), "MERGE_BAD_OPTION", "catalog");
    assertFails(
        () -> mergeQuery(spark, rows, "delete_when=nothing(name)"),
        "MERGE_BAD_OPTION",
        "delete_when",
        "nothing");
    for (String call : List.of("JAVA_METHOD", "`reflect`", "IDENTIFIER('java' || '_method')")) {
      assertFails(
          () ->
              mergeQuery(
                  spark, rows, "delete_when=" + call + "('java.lang.Math', 'abs', id) = '1'"),
          "MERGE_BAD_OPTION",
          "Java code");
    }
    assertFails(
        () -> mergeQuery(spark, rows, "delete_when=length(name)"), "MERGE_BAD_OPTION", "gives INT");
    assertFails(
        () ->
            spark.runJava(
                write.replace(rows, rows + ", 2 AS id")
                    + ".option(\"target\", \"tgt\").option(\"key\", \"id\").save();"),
        "MERGE_SCHEMA_MISMATCH",
        "two columns named id");
    String withInterval = rows + ", INTERVAL 1 DAY AS wait";
    assertFails(
        () -> mergeQuery(spark4, withInterval, "new_columns=add"), "MERGE_UNSUPPORTED", "wait");
    assertThat(
            mergeQuery(
                spark4,
                withInterval,
                "delete_when=wait > INTERVAL 1 HOUR AND current_date > DATE '2000-01-01'"))
        .containsExactly("1|0|0|0|0|1|0|0");

    assertThat(history()).containsExactly("1|a|5|6");
  }

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void aSourceThatAnswersDifferentlyEachTimeIsReadOnce(SparkRelease release) throws Exception {
    createTarget("id BIGINT, luck STRING, row_hash BIGINT");
    Gate gate = Gate.in(hive.folder());
    String random = "java_method('java.util.UUID', 'randomUUID')";

    assertThat(
            mergeQuery(
                spark(release),
                "SELECT id, %s AS luck FROM range(0, 300, 1, 3) WHERE id <> 150 OR %s"
                    .formatted(random, gate.passedAtTheSecondTry()),
                "scd=1"))
        .containsExactly("300|0|300|0|0|0|0|0");

    assertThat(target("row_hash = row_hash(id, luck)")).hasSize(300).containsOnly("true");
    assertThat(
            joined(
                spark(release).runJava("return spark.sparkContext().getPersistentRDDs().size();")))
        .containsExactly("0");
  }

  @ParameterizedTest
  @EnumSource
  void sparksOwnTypesBecomeHives(SparkRelease release) throws Exception {
    createTarget(
        "id INT, seen TIMESTAMP, times ARRAY<TIMESTAMP>, either UNIONTYPE<INT,STRING>, code STRING, row_hash BIGINT");
    SparkClient spark = spark(release);
    spark.run("CREATE TABLE padded (code CHAR(4))");
    spark.run("INSERT INTO padded VALUES ('ab')");
    spark.run("SET spark.sql.session.timeZone=Asia/Kolkata");
    String noon = "TIMESTAMP '2026-01-01 12:00:00Z'";

    mergeQuery(
        spark,
        "SELECT 1 AS id, %s AS seen, array(%1$s) AS times, named_struct('tag', 1, 'field0', int(NULL), 'field1', 'x') AS either, code FROM padded"
            .formatted(noon),
        "scd=1");

    assertThat(
            target(
                "CAST(seen AS STRING), times, either, code, row_hash = row_hash(id, seen, times, either, code)"))
        .containsExactly("2026-01-01 17:30:00|[\"2026-01-01 17:30:00\"]|{1:\"x\"}|ab|true");
  }

  @Test
  void theTargetsWideColumnsAreReadOnlyForRowsThatAreCopied() throws Exception {
    createTarget(NUMBERED);
    String wide =
        "SELECT id, concat_ws('', transform(sequence(1, 40), i -> md5(concat(id, i)))) AS name FROM range(%d, %d)";
    mergeQuery(spark3, wide.formatted(0, 4000), "as_of=1");
    long stored = Files.size(folderOf("tgt").resolve(bucketFiles("tgt").get(0)));
    long before = bytesRead(spark3);

    assertThat(mergeQuery(spark3, wide.formatted(3990, 4010), "as_of=2"))
        .containsExactly("20|0|10|0|10|0|0|0");
    assertThat(
            mergeQuery(spark3, wide.formatted(0, 10), "as_of=1", "late=by_key", "delete_when=true"))
        .containsExactly("10|0|0|0|0|10|0|0");

    assertThat(bytesRead(spark3) - before).isBetween(1L, stored / 10);
  }

  @ParameterizedTest
  @EnumSource
  void groupsOfRowsBetweenTheBatchsKeysAreNotRead(SparkRelease release) throws Exception {
    createTarget(NUMBERED);
    // ORC reads two blocks beyond each range.
    sql("ALTER TABLE tgt SET TBLPROPERTIES ('orc.compress.size'='4096')");
    SparkClient spark = spark(release);
    String rows = "SELECT id, '%s' AS name FROM range(-100000, 200000, 1, 1) WHERE %s";
    String clusters = "id IN (-100000, -1, 0, 199999) OR id BETWEEN 71000 AND 71199";
    mergeQuery(spark, rows.formatted("a", "id <> 0"), "as_of=1");
    assertThat(mergeQuery(spark, rows.formatted("b", clusters), "as_of=2"))
        .containsExactly("204|0|1|203|0|0|0|0");
    long allHashes = 300_000L * Long.BYTES;
    long before = bytesRead(spark);

    assertThat(mergeQuery(spark, rows.formatted("b", clusters), "as_of=3"))
        .containsExactly("204|0|0|0|204|0|0|0");

    assertThat(bytesRead(spark) - before).isBetween(1L, allHashes / 3);
    assertThat(
            sql(
                "SELECT name, count(*), count(valid_to) FROM tgt WHERE "
                    + clusters
                    + " GROUP BY name"))
        .containsExactlyInAnyOrder("a|203|203", "b|204|0");
  }

  @ParameterizedTest
  @EnumSource
  void rowsAreFoundAgainAcrossStripesSplitsAndDeletes(SparkRelease release) throws Exception {
    sql(
        "CREATE TABLE tgt (%s) STORED AS ORC TBLPROPERTIES ('transactional'='true', 'orc.stripe.size'='300000')"
            .formatted(NUMBERED));
    SparkClient spark = spark(release);
    spark.run("SET spark.sql.files.maxPartitionBytes=1500000");
    spark.run("SET spark.sql.adaptive.enabled=" + (release == SparkRelease.SPARK3));
    String rows = "SELECT id, md5(concat(id, %s)) AS name FROM range(0, 120000, %d, 3)";
    mergeQuery(spark, rows.formatted(1, 1), "as_of=1");

    assertThat(mergeQuery(spark, rows.formatted(2, 7), "as_of=2"))
        .containsExactly("17143|0|0|17143|0|0|0|0");
    assertThat(mergeQuery(spark, rows.formatted(3, 23_000), "as_of=3"))
        .containsExactly("6|0|0|6|0|0|0|0");

    assertThat(
            sql(
                "SELECT valid_from, count(*), count(valid_to), min(name = md5(concat(id, valid_from)) AND row_hash = row_hash(id, name)) FROM tgt GROUP BY valid_from"))
        .containsExactlyInAnyOrder("1|120000|17148|true", "2|17143|1|true", "3|6|0|true");
  }

  @Test
  void aTableThatSparkCannotWriteAsHiveWouldIsRefusedByName() throws Exception {
    options.put("scd", "1");
    sql("CREATE TABLE checked (id INT CHECK (id > 0) ENABLE, row_hash BIGINT)" + ACID);

    sql("CREATE TABLE strict (id INT, name STRING NOT NULL, row_hash BIGINT)" + ACID);

    assertFails(
        () -> mergeQuery(spark3, "SELECT 1 AS id", "target=checked"), "MERGE_CONSTRAINT", "CHECK");

    assertFails(
        () -> mergeQuery(spark4, "SELECT 1 AS id, NULL AS name", "target=strict"),
        "MERGE_CONSTRAINT",
        "NOT NULL");
    if (!IS_HIVE3) {
      sql("CREATE TABLE keyed (sk BIGINT DEFAULT surrogate_key(), id INT, row_hash BIGINT)" + ACID);
      assertFails(
          () -> mergeQuery(spark4, "SELECT 1 AS id", "target=keyed", "ignore=sk"),
          "MERGE_UNSUPPORTED",
          "version_id");
    }
  }

  @Test
  void aKeyWithTooManyEventsIsRefusedInASmallHeap() throws Exception {
    createTarget(NUMBERED);
    String events = "SELECT 7 AS id, string(id %% 2) AS name, int(id) AS seq FROM range(%d, %d)";
    try (EmbeddedSpark small = start(launch().javaOption("-Xmx1g"), SparkRelease.SPARK3)) {
      SparkClient spark = connect(small);
      mergeQuery(spark, events.formatted(0, 249_999), "sequence=seq");
      assertThat(mergeQuery(spark, events.formatted(249_999, 250_001), "sequence=seq"))
          .containsExactly("2|0|0|1|0|0|0|0");

      assertFails(
          () -> mergeQuery(spark, events.formatted(250_001, 3_000_000), "sequence=seq"),
          "MERGE_UNSUPPORTED",
          "500000",
          "id = 7");
      awaitNoTransaction();
    }
    stage(ID_NAME + ", seq INT", "7|x|4000000");
    assertRefused("MERGE_UNSUPPORTED", List.of("500000", "id = 7"), "source=src", "sequence=seq");
  }

  private static long bytesRead(SparkClient spark) throws Exception {
    String sum =
        "return org.apache.hadoop.fs.FileSystem.getAllStatistics().stream().mapToLong(org.apache.hadoop.fs.FileSystem.Statistics::getBytesRead).sum();";
    return Long.parseLong(spark.runJava(sum).get(0).get(0));
  }
}
