package org.hivemerge.spark.jobs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** A job's result as Spark's rows, with what only Spark knows of the job. */
public final class JobResult {

  /** True if an earlier attempt had completed the job. */
  public final boolean wasSkipped;

  /** Null if the target was not written. */
  public final @Nullable Long writeId;

  private final Result result;
  private final LongSummaryStatistics fileSizes;

  JobResult(Result result) {
    this(result, false);
  }

  public JobResult(Result result, boolean wasSkipped) {
    this(result, wasSkipped, null, new LongSummaryStatistics());
  }

  JobResult(
      Result result, boolean wasSkipped, @Nullable Long writeId, LongSummaryStatistics fileSizes) {
    this.result = result;
    this.wasSkipped = wasSkipped;
    this.writeId = writeId;
    this.fileSizes = fileSizes;
  }

  public StructType schema() {
    return SparkTypes.valuesOf(result.columns());
  }

  public List<Row> rows() {
    return result.rows().stream()
        .map(row -> RowFactory.create(row.toArray()))
        .collect(Collectors.toList());
  }

  /** The numbers of its first row, by their columns' names. */
  public Map<String, Long> counts() {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (int i = 0; i < result.columns().size() && !result.rows().isEmpty(); i++) {
      Object value = result.rows().get(0).get(i);
      if (value instanceof Long) {
        counts.put(result.columns().get(i).name(), (Long) value);
      }
    }
    return counts;
  }

  /** The same, with the files that it has written to all its tables. */
  public Map<String, Long> metrics() {
    Map<String, Long> metrics = counts();
    metrics.put("written_files", fileSizes.getCount());
    metrics.put("written_bytes", fileSizes.getSum());
    return metrics;
  }
}
