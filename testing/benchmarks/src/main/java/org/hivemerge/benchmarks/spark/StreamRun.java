package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.hivemerge.benchmarks.figures.Samples;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.sandbox.spark.SparkClient;

/** A stream whose micro-batches each update other keys of one table, while Hive compacts it. */
record StreamRun(SparkSide spark, double scale) {
  private static final String TARGET = "streamed";
  private static final int ROWS_EACH = 1000;
  private static final int PARTS = 4;
  private static final int SECONDS_BETWEEN_COMPACTIONS = 30;
  private static final int COMPACTION_REFUSED = 10432;

  void run() throws IOException, SQLException {
    Bench bench = spark.bench();
    int batches = PARTS * (int) Math.max(1, Math.round(50 * scale));
    Path folder = Files.createTempDirectory(bench.folder(), "stream");
    String rows = "SELECT id, concat('name-', id) AS name, %d AS revision FROM range(0, %d, 1, %d)";
    bench.run("DROP TABLE IF EXISTS " + TARGET);
    bench.run("DROP TABLE IF EXISTS " + TARGET + "__streams");
    spark.run(
        "CREATE TABLE " + TARGET + " (id BIGINT, name STRING, revision INT, row_hash BIGINT)");
    String options =
        ".format(\"hive-merge\").option(\"target\", \"acid.default.%s\").option(\"key\", \"id\").option(\"scd\", \"1\")"
            .formatted(TARGET);
    spark
        .client()
        .runJava(
            """
            spark.sql("%s").write()%s.mode("append").save();
            spark.sql("%s").write().orc("%s");"""
                .formatted(
                    rows.formatted(0, batches * ROWS_EACH, 1),
                    options,
                    rows.formatted(1, batches * ROWS_EACH, batches),
                    folder.resolve("input").toUri()));
    spark.run("SET spark.sql.streaming.numRecentProgressUpdates=" + 2 * batches);
    System.out.printf("%n== A stream of %d micro-batches, with compaction%n", batches);
    Future<List<List<String>>> stream =
        spark
            .client()
            .startJava(
                """
                StreamingQuery query = spark.readStream().schema("id BIGINT, name STRING, revision INT")
                    .option("maxFilesPerTrigger", 1).orc("%s").writeStream()%s
                    .option("checkpointLocation", "%s").trigger(Trigger.AvailableNow()).start();
                query.awaitTermination();
                return java.util.Arrays.stream(query.recentProgress()).map(batch -> "" + batch.batchDuration())
                    .collect(java.util.stream.Collectors.joining(" "));"""
                    .formatted(
                        folder.resolve("input").toUri(),
                        options,
                        folder.resolve("checkpoint").toUri()));
    while (isRunning(stream)) {
      compact(TARGET);
      compact(TARGET + "__streams");
    }
    report(SparkClient.await(stream).get(0).get(0), batches);
  }

  /** Hive refuses while it is still compacting the table, perhaps of its own accord. */
  private void compact(String table) throws SQLException {
    try {
      spark.bench().run("ALTER TABLE " + table + " COMPACT 'major'");
    } catch (SQLException e) {
      if (e.getErrorCode() != COMPACTION_REFUSED) {
        throw e;
      }
    }
  }

  private static boolean isRunning(Future<?> stream) throws SQLException {
    try {
      stream.get(SECONDS_BETWEEN_COMPACTIONS, TimeUnit.SECONDS);
      return false;
    } catch (TimeoutException stillRunning) {
      return true;
    } catch (ExecutionException | InterruptedException e) {
      throw new SQLException(e);
    }
  }

  private void report(String millis, int batches) throws SQLException {
    List<String> counts = spark.run("SELECT count(*), sum(revision) FROM " + TARGET).get(0);
    if (!counts.stream().allMatch(Integer.toString(batches * ROWS_EACH)::equals)) {
      throw new IllegalStateException("Not each key was updated once: " + counts);
    }
    List<Double> seconds =
        Arrays.stream(millis.split(" ", -1)).map(time -> Double.parseDouble(time) / 1e3).toList();
    int each = batches / PARTS;
    for (int first = 0; first < batches; first += each) {
      System.out.printf(
          "batches %3d to %3d: %s seconds%n",
          first + 1,
          first + each,
          new Samples(seconds.subList(first, first + each)).medianAndRange("%.2f"));
    }
    long compactions =
        spark.bench().run("SHOW COMPACTIONS " + TARGET).stream()
            .filter(row -> row.contains("succeeded"))
            .count();
    System.out.println("Each key was updated once. Compactions of the target: " + compactions);
  }
}
