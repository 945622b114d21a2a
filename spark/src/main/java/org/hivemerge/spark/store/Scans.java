package org.hivemerge.spark.store;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Takes rows straight from the vectors of Spark's readers. A value is then decoded only when it is
 * asked for, where Spark would first copy each row whole.
 */
public final class Scans {
  private static final String OF_ICEBERG = "org.apache.iceberg.spark.source.SparkBatchQueryScan";

  private Scans() {}

  /** Marks a scan whose tasks give the same rows each time that they run. */
  public interface OfSnapshot {}

  /**
   * Empty unless the frame is nothing but columns of Parquet or ORC files, or of a snapshot. Each
   * pass reads the same files, in the same tasks and the same order. It gives batches or rows.
   */
  public static Optional<JavaRDD<?>> repeatable(Dataset<Row> frame) {
    SparkPlan plan = frame.queryExecution().sparkPlan();
    // A subquery that picks the partitions would not have run.
    if (plan.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      return Optional.empty();
    }
    if (plan instanceof FileSourceScanExec) {
      FileSourceScanExec scan = (FileSourceScanExec) plan;
      FileFormat format = scan.relation().fileFormat();
      return format instanceof ParquetFileFormat || format instanceof OrcFileFormat
          ? Optional.of(inBatches(scan).inputRDD().toJavaRDD())
          : Optional.empty();
    }
    Scan scan = plan instanceof BatchScanExec ? ((BatchScanExec) plan).scan() : null;
    return scan != null
            && (scan instanceof OfSnapshot || scan.getClass().getName().equals(OF_ICEBERG))
        ? Optional.of(((BatchScanExec) plan).inputRDD().toJavaRDD())
        : Optional.empty();
  }

  /** Takes batches or rows. */
  public static JavaRDD<InternalRow> rowsIn(JavaRDD<?> reads) {
    return reads.flatMap(
        read ->
            read instanceof ColumnarBatch
                ? ((ColumnarBatch) read).rowIterator()
                : Collections.singleton((InternalRow) read).iterator());
  }

  /**
   * Spark hands out no batches with more columns than it generates code for. Only the session of
   * the scan's relation can lift that limit.
   */
  private static FileSourceScanExec inBatches(FileSourceScanExec scan) {
    HadoopFsRelation files = scan.relation();
    if (!WholeStageCodegenExec.isTooManyFields(
        files.sparkSession().sessionState().conf(), scan.schema())) {
      return scan;
    }
    SparkSession unlimited = (SparkSession) Reflection.call(files.sparkSession(), "cloneSession");
    unlimited.conf().set(SQLConf.WHOLESTAGE_MAX_NUM_FIELDS().key(), Integer.MAX_VALUE);
    Object[] parts =
        IntStream.range(0, scan.productArity()).mapToObj(scan::productElement).toArray();
    parts[0] =
        files.copy(
            files.location(),
            files.partitionSchema(),
            files.dataSchema(),
            files.bucketSpec(),
            files.fileFormat(),
            files.options(),
            unlimited);
    return (FileSourceScanExec) scan.makeCopy(parts);
  }
}
