package org.hivemerge.spark.acid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.functions;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.write.TableWrite;
import org.hivemerge.spark.acid.write.TaskWriter;
import org.hivemerge.spark.acid.write.WriteTarget;
import org.hivemerge.spark.acid.write.WriterFactory;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.RowWrite;
import org.jspecify.annotations.Nullable;

/** Rows to add to and delete from several tables, which one job writes in one transaction. */
final class Writes {
  private final SparkSession spark;
  private final ConnectorOptions settings;
  private final AcidTransaction transaction;
  private final List<HiveTable> tables = new ArrayList<>();
  private final List<JavaRDD<InternalRow>> records = new ArrayList<>();
  private final Map<TableName, TableWrite> writes = new LinkedHashMap<>();

  Writes(SparkSession spark, ConnectorOptions settings, AcidTransaction transaction) {
    this.spark = spark;
    this.settings = settings;
    this.transaction = transaction;
  }

  /** The table then gets a write id. */
  void add(HiveTable table, JavaRDD<RowWrite> changes) {
    records.add(changes.map(new AcidRecords(table, tables.size())::of));
    tables.add(table);
    writes.put(table.name(), new TableWrite(new WriteTarget(settings, table, false), transaction));
  }

  /** Null for a table that is not written. */
  @Nullable Long writeIdOf(TableName table) {
    TableWrite write = writes.get(table);
    return write == null ? null : write.writeId();
  }

  LongSummaryStatistics fileSizes() {
    return writes.values().stream().flatMapToLong(TableWrite::fileSizes).summaryStatistics();
  }

  /**
   * Writes the files, and puts them in place, where they are invisible until the commit.
   *
   * @param check comes between the two, and may refuse
   */
  void publish(Runnable check) {
    JavaRDD<InternalRow> sorted =
        sorted(records.stream().reduce(JavaRDD::union).orElseGet(Frames.context()::emptyRDD));
    List<TableWrite> all = new ArrayList<>(writes.values());
    WriterFactory[] writers =
        all.stream()
            .map(write -> write.changeWriters(sorted.getNumPartitions()))
            .toArray(WriterFactory[]::new);
    int[] widths = tables.stream().mapToInt(table -> table.columns().size()).toArray();
    List<WriterCommitMessage[]> reports =
        sorted
            .mapPartitions(own -> Collections.singleton(write(own, writers, widths)).iterator())
            .collect();
    check.run();
    for (int i = 0; i < all.size(); i++) {
      int table = i;
      all.get(i)
          .publish(reports.stream().map(ofTask -> ofTask[table]).collect(Collectors.toList()));
    }
  }

  /**
   * Adaptive execution splits a large group and joins small ones, so the files are few and of a
   * fair size.
   */
  private JavaRDD<InternalRow> sorted(JavaRDD<InternalRow> all) {
    Dataset<Row> frame = Frames.of(spark, all, AcidRecords.SCHEMA);
    Dataset<Row> spread =
        spark.sessionState().conf().adaptiveExecutionEnabled()
            ? frame.hint("rebalance", UnresolvedAttribute.quoted(AcidRecords.GROUP))
            : frame.repartition(functions.col(AcidRecords.GROUP));
    return Frames.rowsOf(
        spread.sortWithinPartitions("partition", "bucket", "write", "property", "row"));
  }

  private static WriterCommitMessage[] write(
      Iterator<InternalRow> records, WriterFactory[] factories, int[] widths) {
    TaskContext task = TaskContext.get();
    TaskWriter[] writers =
        Arrays.stream(factories)
            .map(factory -> factory.createWriter(task.partitionId(), task.taskAttemptId()))
            .toArray(TaskWriter[]::new);
    try {
      records.forEachRemaining(record -> AcidRecords.write(record, writers, widths));
      return Arrays.stream(writers).map(TaskWriter::commit).toArray(WriterCommitMessage[]::new);
    } finally {
      Arrays.stream(writers).forEach(TaskWriter::close);
    }
  }
}
