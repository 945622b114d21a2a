package org.hivemerge.spark;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.streaming.ReportsSinkMetrics;
import org.apache.spark.sql.execution.streaming.Sink;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.jobs.Source;
import org.hivemerge.spark.store.MicroBatch;
import org.hivemerge.spark.store.Pause;

/** Runs one job for each micro-batch, and puts its metrics into the stream's progress. */
final class MergeSink implements Sink, ReportsSinkMetrics {
  private final SparkSession spark;
  private final JobCall call;
  private volatile Map<String, Long> metrics = Collections.emptyMap();

  MergeSink(SparkSession spark, JobCall call) {
    this.spark = spark;
    this.call = call;
  }

  @Override
  public void addBatch(long number, Dataset<Row> rows) {
    MicroBatch batch =
        new MicroBatch(
            Objects.requireNonNull(spark.sparkContext().getLocalProperty(MergeFormat.QUERY_ID)),
            number);
    try {
      metrics =
          LastCounts.keep(
                  spark, call.target(), () -> call.run(Source.ofMicroBatch(spark, rows), batch))
              .metrics();
    } catch (Refusal refusal) {
      // The ledger words a stream's stop as a failure of its files.
      throw Thread.currentThread().isInterrupted() ? Pause.cancelled(refusal) : refusal;
    }
  }

  /** A trigger without a micro-batch reports none, so that a listener can add them up. */
  @Override
  public Map<String, String> metrics() {
    Map<String, String> texts = new LinkedHashMap<>();
    metrics.forEach((name, value) -> texts.put(name, value.toString()));
    metrics = Collections.emptyMap();
    return texts;
  }

  @Override
  public String toString() {
    return "hive-merge";
  }
}
