package org.hivemerge.it.spark.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.BothEnginesTest;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The option url, by which HiveServer2 runs Spark's jobs. The suite cluster tests the rights. */
class RemoteJobsIT extends BothEnginesTest {
  private Path staging;

  @BeforeEach
  void nameTheServer() throws IOException {
    staging = Files.createTempDirectory(hive.folder(), "staging");
    options.remove("source");
    options.putAll(parse("url=" + hive.url(), "jar=" + Servers.JAR.toUri(), "staging=" + staging));
  }

  @AfterEach
  void noRowsAreLeft() {
    assertThat(staging).isEmptyDirectory();
  }

  @Tag("core")
  @ParameterizedTest
  @EnumSource
  void givesTheRowsAndHashesOfSparksOwnMerge(SparkRelease release) throws Exception {
    createTarget(
        "id INT, text STRING, code CHAR(3), amount DECIMAL(30,2), bytes BINARY, day DATE, instant TIMESTAMP, at TIMESTAMP,"
            + " nothing INT, parts STRUCT<x:ARRAY<TIMESTAMP>,y:MAP<STRING,DOUBLE>>"
            + HISTORY);
    String rows =
        "SELECT id AS Id, concat('é\\n', id) AS text, 'a' AS code, 1e20BD + 0.01 AS amount, X'00FF' AS bytes, DATE '1500-03-01' AS day,"
            + " TIMESTAMP '2026-07-01 12:00:00' AS instant, TIMESTAMP_NTZ '2026-03-08 02:30:00.000001' AS at, NULL AS nothing,"
            + " named_struct('x', array(TIMESTAMP '1960-01-01 00:00:00', NULL), 'y', map('k', 1.5D)) AS parts FROM range(0, 3, 1, 4)";
    SparkClient spark = spark(release);

    assertThat(mergeQuery(spark, rows, "as_of=2026-01-01")).containsExactly("3|0|3|0|0|0|0|0");

    assertThat(mergeQuery(spark, rows, "as_of=2026-01-02", "url=", "staging="))
        .containsExactly("3|0|0|0|3|0|0|0");
    assertFails(
        () -> mergeQuery(spark, rows.replace("id AS Id", "1 AS id"), "as_of=2026-01-03"),
        "MERGE_DUPLICATE_KEY",
        "id = 1");
  }

  @Test
  void runsTheOtherJobsAndFindsHivesOwnSources() throws Exception {
    createTarget(ID_NAME + HISTORY);
    stage(ID_NAME, "1|a", "2|b");
    spark3.run("CREATE TEMPORARY VIEW listed AS SELECT 1 AS id");
    String ledger =
        ", run => 'night', ledger => '" + hive.folder().resolve(database + "-ledger").toUri() + "'";

    Path ofKilledDriver = Files.createDirectory(staging.resolve("hive-merge-rows-old"));
    Files.setLastModifiedTime(
        Files.createFile(ofKilledDriver.resolve("_in_use")),
        FileTime.from(Instant.now().minus(Duration.ofDays(3))));

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(call("merge", ", source => 'src', scd => 2, as_of => '2026-01-01'" + ledger))
          .containsExactly("2|0|2|0|0|0|0|0");
    }
    spark3.run("CREATE TEMPORARY VIEW later AS SELECT 1 AS id, 'x' AS name");
    assertAsInSpark("diff", ", source => 'later', scd => 2, as_of => '2026-01-02'");
    assertAsInSpark("changes", ", since => '2026-01-01'");
    assertAsInSpark("rollback", ", since => '2026-01-01', dry_run => true");
    assertAsInSpark("rehash", ", scd => 2, dry_run => true");
    assertThat(call("erase", ", source => 'listed'")).containsExactly("1|1|0|1");
    assertThat(call("check", "")).isEmpty();
    assertThat(call("erase_status", "").get(0)).startsWith("1|false|");
    assertThat(mergeQuery(spark3, "SELECT 1 AS id, 'a' AS name WHERE false"))
        .containsExactly("0|0|0|0|0|0|0|0");
    assertThat(history()).containsExactly("2|b|2026-01-01|NULL");
    assertFails(() -> call("compact", ""), "MERGE_BAD_OPTION", "takes no url");
  }

  @Test
  void refusesWhatCannotWorkAndLogsNoPassword() throws Exception {
    createTarget(ID_NAME + HISTORY);
    String rows = "SELECT 1 AS id, 'a' AS name";

    assertFails(
        () -> mergeQuery(spark3, rows, "url=" + hive.url() + ";password=hush-hush"),
        "MERGE_BAD_OPTION",
        "hive_merge.password");
    assertFails(() -> mergeQuery(spark3, rows, "url="), "MERGE_BAD_OPTION", "need a url");
    assertFails(
        () -> mergeQuery(spark3, rows, "jar="), "MERGE_BAD_SERVER", "lacks Hive Merge's functions");
    assertFails(
        () -> mergeQuery(spark3, rows, "url=jdbc:hive2://127.0.0.1:" + EmbeddedHive.freePort()),
        "MERGE_SERVER_FAILED",
        "Connection refused");
    assertFails(
        () -> mergeQuery(spark3, "SELECT id, 'a' AS name, DATE '1582-10-10' AS day FROM range(1)"),
        "MERGE_LOSSY_VALUE",
        "day");

    assertThat(spark3.logged()).noneMatch(line -> line.contains("hush-hush"));
    assertThat(history()).isEmpty();
  }

  /** The event log holds all that Spark's UI shows. */
  @Test
  void thePasswordReachesNeitherTheLogNorTheUi() throws Exception {
    createTarget(ID_NAME + HISTORY);
    Path events = Files.createTempDirectory(hive.folder(), "events");
    EmbeddedSpark.Launch launch =
        launch()
            .set("spark.hadoop.hive_merge.password", "hush-hush")
            .set("spark.log.level", "DEBUG")
            .set("spark.eventLog.enabled", "true")
            .set("spark.eventLog.dir", events.toString());
    try (EmbeddedSpark own = start(launch, SparkRelease.SPARK3)) {
      SparkClient spark = connect(own);
      assertThat(mergeQuery(spark, "SELECT 1 AS id, 'a' AS name"))
          .containsExactly("1|0|1|0|0|0|0|0");
      spark.runJava("spark.stop();");

      assertThat(spark.logged())
          .anyMatch(line -> line.contains("HiveConnection") || line.contains("TSaslTransport"))
          .noneMatch(line -> line.contains("hush-hush"));
    }
    assertThat(events.toFile().listFiles((folder, name) -> name.startsWith("local"))[0])
        .content()
        .contains("hive_merge.merge")
        .doesNotContain("hush-hush");
  }

  private void assertAsInSpark(String job, String more) throws SQLException {
    assertThat(call(job, more))
        .isNotEmpty()
        .isEqualTo(
            sql(spark3, "CALL hive_merge.%s(target => 'tgt', key => 'id'%s)".formatted(job, more)));
  }

  private List<String> call(String job, String more) throws SQLException {
    return sql(
        spark3,
        "CALL hive_merge.%s(target => 'tgt', key => 'id', url => '%s', jar => '%s', staging => '%s'%s)"
            .formatted(job, hive.url(), Servers.JAR.toUri(), staging, more));
  }
}
