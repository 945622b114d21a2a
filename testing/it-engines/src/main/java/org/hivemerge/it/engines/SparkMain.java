package org.hivemerge.it.engines;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Runs SQL on a local Spark with Hive support, whose files are in the working directory. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.hadoop.hive.exec.scratchdir", Path.of("scratch").toUri().toString())
            .enableHiveSupport()
            .getOrCreate();
    Conversation.serve(
        sql -> spark.sql(sql).collectAsList().stream().map(row -> row.mkString("|")).toList());
    spark.stop();
  }
}
