package org.hivemerge.spark.lake.iceberg;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.Scans;
import scala.collection.Seq;

/** Copies only the rows that pass a filter. Beyond 100 columns, Spark would first copy them all. */
final class FilteredScan {
  private FilteredScan() {}

  static JavaRDD<InternalRow> rowsOf(Dataset<Row> frame) {
    SparkPlan plan = frame.queryExecution().sparkPlan();
    SparkPlan filter = plan instanceof ProjectExec ? ((ProjectExec) plan).child() : null;
    SparkPlan scan = filter instanceof FilterExec ? ((FilterExec) filter).child() : null;
    if (filter == null || !(scan instanceof BatchScanExec)) {
      return Frames.rowsOf(frame);
    }
    // Spark's own sequences may be lazy, and those cannot be sent to a task.
    Seq<Attribute> read = scan.output().toList();
    Expression condition = ((FilterExec) filter).condition();
    Seq<Expression> columns = plan.expressions().toList();
    return Scans.rowsIn(((BatchScanExec) scan).inputRDD().toJavaRDD())
        .mapPartitions(
            rows -> {
              BasePredicate isWanted = Predicate.create(condition, read);
              UnsafeProjection copy = UnsafeProjection.create(columns, read);
              return Iterators.map(rows, row -> isWanted.eval(row) ? copy.apply(row) : null);
            });
  }
}
