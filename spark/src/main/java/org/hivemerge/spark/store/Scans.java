package org.hivemerge.spark.store;

import java.util.Collections;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Takes rows straight from the vectors of Spark's readers. A value is then decoded only when it is
 * asked for, where Spark would first copy each row whole.
 */
public final class Scans {
  private Scans() {}

  /**
   * Empty unless the frame is nothing but columns of Parquet or ORC files. Each pass over the rows
   * reads the same files, in the same tasks and the same order.
   */
  public static Optional<RDD<?>> ofFiles(Dataset<Row> frame) {
    SparkPlan plan = frame.queryExecution().sparkPlan();
    // A subquery that picks the partitions would not have run.
    if (!(plan instanceof FileSourceScanExec)
        || plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return Optional.empty();
    }
    FileSourceScanExec scan = (FileSourceScanExec) plan;
    FileFormat format = scan.relation().fileFormat();
    return format instanceof ParquetFileFormat || format instanceof OrcFileFormat
        ? Optional.of(scan.inputRDD())
        : Optional.empty();
  }

  /** Takes a scan's input, and a way to read the rows of a batch, if its reader has vectors. */
  public static JavaRDD<InternalRow> rowsIn(
      RDD<?> input, FlatMapFunction<ColumnarBatch, InternalRow> ofBatch) {
    return input
        .toJavaRDD()
        .flatMap(
            read ->
                read instanceof ColumnarBatch
                    ? ofBatch.call((ColumnarBatch) read)
                    : Collections.singleton((InternalRow) read).iterator());
  }
}
