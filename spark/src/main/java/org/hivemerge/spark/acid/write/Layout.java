package org.hivemerge.spark.acid.write;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.internal.SQLConf;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.RowIdColumn;
import org.hivemerge.spark.acid.write.WriterFactory.TaskMark;
import org.hivemerge.spark.values.SparkNames;

/** How Spark must spread and sort a write's rows, so that the files are few and in order. */
final class Layout {
  /** The files of so many tasks are joined in little time. */
  static final int FEW_TASKS = 12;

  private final HiveTable table;
  private final Operation operation;
  private final WriteTarget target;

  Layout(WriteTarget target, Operation operation) {
    this.table = target.table;
    this.operation = operation;
    this.target = target;
  }

  /** Only then is a base's file sorted as the table asks. */
  boolean needsOneTaskPerBucket() {
    return operation == Operation.OVERWRITE && table.isBucketed();
  }

  /**
   * A bucket number for each task saves joining their files, if adaptive execution keeps the tasks
   * few. But Hive 3 updates such rows wrongly, and a partition would keep a file for each number
   * that it ever got. Hive 4.0 can fail to update them once two writes have several numbers.
   */
  TaskMark taskMark(int tasks) {
    if (needsOneTaskPerBucket()) {
      return TaskMark.NONE;
    }
    boolean suitsIds =
        !target.metastore().isHive3()
            && (operation == Operation.OVERWRITE || (!table.isPartitioned() && tasks > FEW_TASKS));
    return !table.isBucketed()
            && SQLConf.get().adaptiveExecutionEnabled()
            && (table.isInsertOnly() || suitsIds)
        ? TaskMark.BUCKET
        : TaskMark.STATEMENT;
  }

  Distribution distribution() {
    List<Expression> keys = new ArrayList<>();
    if (operation.deletes() && table.isPartitioned()) {
      keys.add(RowIdColumn.PARTITION.reference());
    }
    if (operation.deletes() && table.isBucketed()) {
      keys.add(RowIdColumn.BUCKET.reference());
    }
    if (operation.inserts()) {
      table.partitionColumns().forEach(column -> keys.add(SparkNames.reference(column.name())));
      if (table.isBucketed() && target.hasBucketFunction) {
        keys.add(BucketFunction.callFor(table));
      }
    }
    // Adaptive execution splits the one group by its size, so a small write gets a single task.
    if (keys.isEmpty() && (needsOneTaskPerBucket() || SQLConf.get().adaptiveExecutionEnabled())) {
      keys.add(Expressions.literal(0));
    }
    return keys.isEmpty()
        ? Distributions.unspecified()
        : Distributions.clustered(keys.toArray(new Expression[0]));
  }

  /** Inserts have no row id and deletes have no values, so neither disturbs the other's order. */
  SortOrder[] ordering() {
    List<SortOrder> order = new ArrayList<>();
    if (operation.deletes()) {
      Stream.of(
              RowIdColumn.PARTITION,
              RowIdColumn.BUCKET,
              RowIdColumn.WRITE,
              RowIdColumn.BUCKET_PROPERTY,
              RowIdColumn.ROW)
          .filter(column -> column != RowIdColumn.PARTITION || table.isPartitioned())
          .forEach(column -> order.add(by(column.columnName(), true)));
    }
    if (operation.inserts()) {
      table.partitionColumns().forEach(column -> order.add(by(column.name(), true)));
      if (table.isBucketed() && target.hasBucketFunction) {
        order.add(Expressions.sort(BucketFunction.callFor(table), SortDirection.ASCENDING));
      }
      table.sortColumns().forEach((column, ascends) -> order.add(by(column, ascends)));
    }
    return order.toArray(new SortOrder[0]);
  }

  private static SortOrder by(String column, boolean ascends) {
    return Expressions.sort(
        SparkNames.reference(column), ascends ? SortDirection.ASCENDING : SortDirection.DESCENDING);
  }
}
