package org.hivemerge.benchmarks.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.hivemerge.benchmarks.rig.Bench;
import org.hivemerge.benchmarks.rig.Contender;
import org.hivemerge.benchmarks.rig.Race;

/** Streams of small type 1 batches: ours into a transactional table, and a MERGE into Iceberg. */
record StreamRace(SparkSide spark, double scale, int runs) {
  private static final String TARGET = "raced";
  private static final String COLUMNS = "id BIGINT, name STRING, revision INT";
  private static final String ROWS =
      "SELECT id, concat('name-', id) AS name, %d AS revision FROM range(0, %d, 1, %d)";
  private static final int ROWS_EACH = 1000;
  private static final int STORED_ROWS = 200_000;
  private static final String OURS =
      ".format(\"hive-merge\").option(\"target\", \"%s\").option(\"key\", \"id\").option(\"scd\", \"1\")"
          .formatted(Format.ACID.table(TARGET));
  private static final String BY_HAND =
      """
      .foreachBatch((org.apache.spark.api.java.function.VoidFunction2<Dataset<Row>, Long>) (rows, number) -> {
        rows.withColumn("row_hash", expr("xxhash64(id, name, revision)")).createOrReplaceTempView("batch");
        rows.sparkSession().sql("MERGE INTO %s t USING batch s ON t.id = s.id"
            + " WHEN MATCHED AND t.row_hash <> s.row_hash THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
      })"""
          .formatted(Format.ICEBERG.table(TARGET));

  void run() throws IOException, SQLException {
    int batches = (int) Math.max(2, Math.round(25 * scale));
    Path input = Files.createTempDirectory(spark.bench().folder(), "stream").resolve("input");
    spark.run(
        "INSERT OVERWRITE DIRECTORY '%s' USING orc %s"
            .formatted(input.toUri(), ROWS.formatted(1, batches * ROWS_EACH, batches)));
    String stored = ROWS.formatted(0, STORED_ROWS, 1);
    String insert =
        "INSERT INTO %s SELECT *, xxhash64(*) FROM (%s)"
            .formatted(Format.ICEBERG.table(TARGET), stored);
    String merge = "spark.sql(\"%s\").write()%s.mode(\"append\").save();".formatted(stored, OURS);
    List<Contender> contenders =
        List.of(
            stream("MERGE, Iceberg", Format.ICEBERG, () -> spark.run(insert), input, BY_HAND),
            stream(
                "hive-merge, ACID", Format.ACID, () -> spark.client().runJava(merge), input, OURS));
    Race.warmUp(spark.bench(), contenders);
    Race race = new Race(spark.bench(), batches + " micro-batches of 1,000 rows");
    race.run(runs, contenders);
    race.report(contenders.get(0).name());
  }

  private Contender stream(String name, Format format, Bench.Work fill, Path input, String sink) {
    String query =
        """
        spark.readStream().schema("%s").option("maxFilesPerTrigger", 1).orc("%s").writeStream()%s
            .option("checkpointLocation", "%2$s-" + java.util.UUID.randomUUID())
            .trigger(Trigger.AvailableNow()).start().awaitTermination();"""
            .formatted(COLUMNS, input.toUri().toString().replaceFirst("/$", ""), sink);
    return new Contender(
        name,
        () -> {
          spark.run("DROP TABLE IF EXISTS " + format.table(TARGET) + "__streams");
          format.renew(spark, TARGET, COLUMNS + ", row_hash BIGINT");
          fill.run();
        },
        () -> spark.client().runJava(query),
        () -> {
          // The stream has a session of its own, and this one's catalog keeps Iceberg's table.
          spark.run("REFRESH TABLE " + format.table(TARGET));
          return spark.digest("id, name, revision", format.table(TARGET)).read();
        });
  }
}
