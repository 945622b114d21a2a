package org.hivemerge.spark.acid.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.TaskCompletionListener;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.jspecify.annotations.Nullable;

/** Rows to add to and delete from several tables, which one job writes in one transaction. */
public final class Writes {
  /** The tasks of a merge's write: those of the shuffle, of the source and of the target. */
  private static final int PARTS = 3;

  private final ConnectorOptions settings;
  private final AcidTransaction transaction;
  private final List<JavaRDD<InternalRow>> records = new ArrayList<>();

  /** The inserts that need no shuffle, by the numbers of their tables. */
  private final Map<Integer, JavaRDD<RowWrite>> inPlace = new HashMap<>();

  private final Map<TableName, TableWrite> writes = new LinkedHashMap<>();

  public Writes(ConnectorOptions settings, AcidTransaction transaction) {
    this.settings = settings;
    this.transaction = transaction;
  }

  /** The table then gets a write id. */
  public void add(HiveTable table, RowWrites changes) {
    int number = writes.size();
    JavaRDD<RowWrite> shuffled = changes.scattered;
    for (RowWrites.Load load : changes.loads) {
      if (fillsFiles(table, load)) {
        inPlace.merge(number, load.inserts, JavaRDD::union);
      } else {
        shuffled = shuffled.union(load.inserts);
      }
    }
    records.add(shuffled.map(new AcidRecords(table, number)::of));
    writes.put(table.name(), new TableWrite(new WriteTarget(settings, table, false), transaction));
  }

  /** Null for a table that is not written. */
  public @Nullable Long writeIdOf(TableName table) {
    TableWrite write = writes.get(table);
    return write == null ? null : write.writeId;
  }

  public LongSummaryStatistics fileSizes() {
    return writes.values().stream()
        .flatMap(write -> write.staging.movedSizes.stream())
        .collect(Collectors.summarizingLong(Long::longValue));
  }

  /**
   * Writes the files, and puts them in place, where they are invisible until the commit.
   *
   * @param check comes between the two, and may refuse
   */
  public void publish(Runnable check) {
    JavaRDD<InternalRow> sorted =
        sorted(records.stream().reduce(JavaRDD::union).orElseGet(Frames.context()::emptyRDD));
    List<TableWrite> all = new ArrayList<>(writes.values());
    int tasks =
        sorted.getNumPartitions()
            + inPlace.values().stream().mapToInt(JavaRDD::getNumPartitions).sum();
    WriterFactory[] writers =
        all.stream()
            .map(write -> write.writers(Operation.MERGE, null, tasks))
            .toArray(WriterFactory[]::new);
    int[] widths = all.stream().mapToInt(write -> write.table.columns().size()).toArray();
    JavaRDD<WriterCommitMessage[]> written =
        write(sorted, writers, (record, own) -> AcidRecords.write(record, own, widths));
    for (int table : inPlace.keySet()) {
      written =
          written.union(
              write(
                  Objects.requireNonNull(inPlace.get(table)),
                  writers,
                  (row, own) -> own[table].insert(Objects.requireNonNull(row.inserted))));
    }
    List<WriterCommitMessage[]> reports = written.collect();
    check.run();
    for (int i = 0; i < all.size(); i++) {
      int table = i;
      List<StagedFile> files =
          StagedFile.in(
              reports.stream().map(ofTask -> ofTask[table]).toArray(WriterCommitMessage[]::new));
      all.get(i).publish(files, Collections.emptySet());
    }
  }

  /**
   * Adaptive execution splits a large group and joins small ones, so the files are few and of a
   * fair size.
   */
  private static JavaRDD<InternalRow> sorted(JavaRDD<InternalRow> all) {
    SparkSession spark = SparkSession.active();
    Dataset<Row> frame = Frames.of(spark, all, AcidRecords.SCHEMA);
    Dataset<Row> spread =
        spark.sessionState().conf().adaptiveExecutionEnabled()
            ? frame.hint("rebalance", UnresolvedAttribute.quoted(AcidRecords.GROUP))
            : frame.repartition(functions.col(AcidRecords.GROUP));
    return Frames.rowsOf(
        spread.sortWithinPartitions("partition", "bucket", "write", "property", "row"));
  }

  /**
   * Tells whether each task can write the rows that it has read, as one file. A shuffle would leave
   * a small load to a single writer.
   */
  private static boolean fillsFiles(HiveTable table, RowWrites.Load load) {
    int tasks = load.inserts.getNumPartitions();
    SQLConf conf = SQLConf.get();
    long fairBytes = (Long) conf.getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES()) / 2;
    long leastBytes =
        tasks <= Layout.FEW_TASKS / PARTS
            ? Math.min(fairBytes, conf.filesOpenCostInBytes())
            : fairBytes;
    return !table.isPartitioned()
        && !table.isBucketed()
        && tasks <= RowId.MOST_BUCKETS_OR_STATEMENTS / PARTS
        && load.rows * HiveTypes.valuesOf(table.columns()).defaultSize() > tasks * leastBytes;
  }

  /** Each task reports its files of each table. */
  private static <T> JavaRDD<WriterCommitMessage[]> write(
      JavaRDD<T> rows, WriterFactory[] factories, VoidFunction2<T, TaskWriter[]> write) {
    return rows.mapPartitions(
        own -> {
          TaskContext task = TaskContext.get();
          TaskWriter[] writers =
              Arrays.stream(factories)
                  .map(factory -> factory.createWriter(task.partitionId(), task.taskAttemptId()))
                  .toArray(TaskWriter[]::new);
          // Spark calls each listener, even after one has failed.
          for (TaskWriter writer : writers) {
            task.addTaskCompletionListener((TaskCompletionListener) ended -> writer.close());
          }
          while (own.hasNext()) {
            write.call(own.next(), writers);
          }
          return Collections.singleton(
                  Arrays.stream(writers)
                      .map(TaskWriter::commit)
                      .toArray(WriterCommitMessage[]::new))
              .iterator();
        });
  }
}
