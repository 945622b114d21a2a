package org.hivemerge.it.spark.beside;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.it.HiveTest;
import org.hivemerge.it.Servers;
import org.hivemerge.it.spark.rig.SparkTest;
import org.hivemerge.sandbox.CompactorThreads;
import org.hivemerge.sandbox.EmbeddedHive;
import org.hivemerge.sandbox.Tuning;
import org.hivemerge.sandbox.spark.EmbeddedSpark;
import org.hivemerge.sandbox.spark.SparkClient;
import org.hivemerge.sandbox.spark.SparkRelease;
import org.junit.jupiter.api.Test;

/**
 * Two streams of 300 micro-batches, beside Hive's initiator, worker and cleaner and two readers.
 */
class LongStreamIT extends HiveTest {
  private static final int BATCHES = 300;
  private static final int ROWS = 20;
  private static final int KEYS = 50;

  /** Each micro-batch adds up to two to a table, and nearly none would go without the compactor. */
  private static final int MOST_FILES = 150;

  /** Returns how many milliseconds each micro-batch took. */
  private static final String STREAM =
      """
      StreamingQuery query = spark.readStream().schema("n INT").option("maxFilesPerTrigger", 1).csv("%s")%s
          .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).start();
      query.awaitTermination();
      return spark.createDataset(java.util.Arrays.stream(query.recentProgress())
          .map(batch -> batch.durationMs().get("addBatch")).toList(), Encoders.LONG());
      """;

  @Override
  public EmbeddedHive server() throws Exception {
    return EmbeddedHive.startWithMetastore(
        Servers.HOME,
        Servers.RELEASE,
        Tuning.SMALL_DATA,
        Map.of(
            CompactorThreads.ASKED,
            "true",
            CompactorThreads.WITH_INITIATOR,
            "true",
            "hive.txn.timeout",
            "30s"));
  }

  @Test
  void noRowIsLostAndNothingKeepsGrowing() throws Exception {
    try (EmbeddedHive server = hive;
        EmbeddedSpark spark =
            new EmbeddedSpark.Launch(server.metastoreUri(), Tuning.SMALL_DATA)
                .set("spark.sql.shuffle.partitions", "200")
                .set("spark.sql.streaming.numRecentProgressUpdates", "1000")
                .start(Servers.HOME, SparkRelease.SPARK3, server.folder())) {
      sql("CREATE TABLE appended (n INT)" + ACID);
      createTarget("id INT, n INT, row_hash BIGINT, valid_from INT, valid_to INT");
      Path input = feed();
      var appends =
          start(
              spark,
              input,
              ".repartition(col(\"n\")).writeStream().format(\"hive-acid\").option(\"table\", \"%s.appended\")");
      var merges =
          start(
              spark,
              input,
              ".selectExpr(\"pmod(n, "
                  + KEYS
                  + ") AS id\", \"n\", \"n AS seq\").writeStream().format(\"hive-merge\").option(\"target\", \"%s.tgt\")"
                  + ".option(\"key\", \"id\").option(\"scd\", 2).option(\"sequence\", \"seq\")");

      // Hive 3 gives up its locks before a plain fetch, whose files its cleaner may then delete.
      sql("SET hive.fetch.task.conversion=none");
      SparkClient reader = spark.connect();
      reader.run("USE acid." + database);
      for (long seen = 0; !appends.isDone() || !merges.isDone(); Thread.sleep(5000)) {
        seen = wholeBatches(reader, seen);
        assertThat(sql("SELECT n FROM appended").size()).isGreaterThanOrEqualTo((int) seen);
        assertThat(mostFilesOfATable()).isLessThan(MOST_FILES);
      }

      assertLevel(SparkClient.await(appends));
      assertLevel(SparkClient.await(merges));
      assertThat(wholeBatches(reader, 0)).isEqualTo(BATCHES * ROWS);
      assertThat(sql("SELECT n FROM appended")).hasSize(BATCHES * ROWS).doesNotHaveDuplicates();
      assertThat(target("n, valid_from, valid_to"))
          .containsExactlyInAnyOrderElementsOf(
              IntStream.range(0, BATCHES * ROWS)
                  .mapToObj(
                      n -> n + "|" + n + "|" + (n + KEYS < BATCHES * ROWS ? n + KEYS : "NULL"))
                  .toList());
      session.close();
    }
  }

  private Path feed() throws IOException {
    Path input = Files.createTempDirectory(hive.folder(), "input");
    for (int batch = 0; batch < BATCHES; batch++) {
      Path file =
          Files.write(
              input.resolve(batch + ".csv"),
              IntStream.range(batch * ROWS, (batch + 1) * ROWS).mapToObj(String::valueOf).toList());
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000L * batch));
    }
    return input;
  }

  private Future<List<List<String>>> start(EmbeddedSpark spark, Path input, String sink)
      throws IOException {
    return spark
        .connect()
        .startJava(
            STREAM.formatted(
                input,
                sink.formatted(database),
                Files.createTempDirectory(hive.folder(), "checkpoint")));
  }

  /**
   * Both tables hold the first so many rows, each once. Returns that number for the appended one.
   */
  private static long wholeBatches(SparkClient reader, long earlier) throws SQLException {
    long rows = 0;
    for (String table : List.of("tgt", "appended")) {
      List<String> counts =
          reader
              .run("SELECT count(*), count(DISTINCT n), coalesce(max(n) + 1, 0) FROM " + table)
              .get(0);
      assertThat(counts).as(table).containsOnly(counts.get(0));
      rows = Long.parseLong(counts.get(0));
      assertThat(rows % ROWS).as(table).isZero();
    }
    assertThat(rows).isGreaterThanOrEqualTo(earlier);
    return rows;
  }

  private long mostFilesOfATable() throws IOException {
    Path tables = hive.folder().resolve("warehouse/" + database + ".db");
    return SparkTest.filesBelow(tables).stream()
        .filter(file -> file.matches(".*/bucket_\\d+"))
        .collect(Collectors.groupingBy(file -> file.split("/", 2)[0], Collectors.counting()))
        .values()
        .stream()
        .max(Long::compare)
        .orElse(0L);
  }

  /** The margin is wide, because this is no measurement. */
  private static void assertLevel(List<List<String>> millis) {
    assertThat(millis).hasSize(BATCHES);
    assertThat(median(millis.subList(BATCHES - 50, BATCHES)))
        .isLessThan(3 * median(millis.subList(10, 60)));
  }

  private static long median(List<List<String>> millis) {
    return millis.stream()
        .map(row -> Long.valueOf(row.get(0)))
        .sorted()
        .toList()
        .get(millis.size() / 2);
  }
}
