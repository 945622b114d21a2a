package org.hivemerge.benchmarks.spark;

import java.sql.SQLException;
import java.util.Optional;
import java.util.Scanner;
import org.hivemerge.sandbox.spark.SparkClient;

/** Drives Spark 4's own AUTO CDC of type 2 without a pipeline, on transactional tables. */
public final class AutoCdc {
  private final SparkClient spark;
  private final String processor;

  /**
   * @param events the view of the events, whose key is id
   * @param deleteWhen the condition of a delete
   * @param leftOut the events' columns that the target lacks, with commas between them
   */
  public AutoCdc(
      SparkClient spark,
      String events,
      String sequence,
      Optional<String> deleteWhen,
      String leftOut) {
    this.spark = spark;
    String deletes = deleteWhen.map(condition -> "expr(\"" + condition + "\")").orElse("null");
    processor = String.format(snippet("processor"), events, sequence, deletes, leftOut);
  }

  public void createTarget(String target) throws SQLException {
    run("spark.sql(\"CREATE TABLE " + target + " (\" + definitions + \")\");");
  }

  /** The table in which it keeps the events that leave no row. */
  public void createMemory(String memory) throws SQLException {
    run(
        String.format(
            "spark.sql(\"CREATE TABLE %s (\" + definitions + \", \" + $.Scd2BatchProcessor$.MODULE$.deletedByBatchIdColName() + \" BIGINT)\");",
            memory));
  }

  /** Fills an empty target with events of distinct keys, without a merge. */
  public void load(String target) throws SQLException {
    run("processor.preprocessMicrobatch(events).writeTo(\"" + target + "\").append();");
  }

  public void merge(String target, String memory, int batch) throws SQLException {
    run(String.format(snippet("merge"), memory, target, batch));
  }

  private static String snippet(String name) {
    try (Scanner text =
        new Scanner(AutoCdc.class.getResourceAsStream("auto-cdc-" + name + ".txt"), "UTF-8")) {
      return text.useDelimiter("\\A").next();
    }
  }

  private void run(String java) throws SQLException {
    spark.runJava(
        (processor + java).replaceAll("(?<!\\w)\\$\\.", "org.apache.spark.sql.pipelines.autocdc."));
  }
}
