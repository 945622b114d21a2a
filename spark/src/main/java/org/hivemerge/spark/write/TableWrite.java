package org.hivemerge.spark.write;

import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.files.FileErrors;
import org.hivemerge.spark.files.Parallel;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.metastore.Metastore;
import org.hivemerge.spark.transaction.Transaction;
import org.hivemerge.spark.types.Alignment;
import org.hivemerge.spark.write.WriterFactory.TaskMark;
import org.jspecify.annotations.Nullable;

/** One table's part of a transaction: its write id, and the steps that come before the commit. */
public final class TableWrite {
  final HiveTable table;
  final long writeId;
  final Staging staging;

  private final Target target;
  private final Metastore metastore;
  private final Transaction transaction;
  private final Snapshot snapshot;
  private final Configuration conf;

  /** The transaction must hold the table's lock. */
  public TableWrite(Target target, Transaction transaction) {
    this.target = target;
    this.table = target.table();
    this.metastore = target.metastore();
    this.transaction = transaction;
    snapshot = transaction.read(target.settings(), table);
    writeId = transaction.allocateWriteId(target.settings(), table);
    conf = target.settings().hadoopConf();
    staging = new Staging(table, transaction.id(), writeId, conf);
    transaction.afterEnd(staging::tidyUp);
    staging.sweep(snapshot.transactions());
  }

  public long writeId() {
    return writeId;
  }

  /** For deletes, and for rows in the table's order and types, with exact times. */
  public WriterFactory changeWriters(int tasks) {
    return writers(Operation.MERGE, null, tasks);
  }

  /** Takes what each task's writer has reported. */
  public void publish(List<WriterCommitMessage> reports) {
    publish(StagedFile.in(reports.toArray(new WriterCommitMessage[0])), Collections.emptySet());
  }

  Snapshot snapshot() {
    return snapshot;
  }

  WriterFactory writers(Operation operation, @Nullable Alignment alignment, int tasks) {
    TaskMark mark = markFor(operation);
    boolean isInIds =
        mark == TaskMark.STATEMENT || (mark == TaskMark.BUCKET && !table.isInsertOnly());
    if (operation.inserts() && isInIds && tasks > RowId.MOST_BUCKETS_OR_STATEMENTS) {
      throw new Refusal(
          ErrorCode.MERGE_UNSUPPORTED,
          "The write to "
              + table
              + " has "
              + tasks
              + " tasks, and Hive's row ids tell only 4096 apart. Lower"
              + " spark.sql.shuffle.partitions, or raise"
              + " spark.sql.adaptive.advisoryPartitionSizeInBytes.");
    }
    return new WriterFactory(
        this, operation == Operation.OVERWRITE ? Kind.BASE : Kind.DELTA, mark, alignment);
  }

  Broadcast<SerializableConfiguration> sharedConf() {
    return JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext())
        .broadcast(new SerializableConfiguration(conf));
  }

  /**
   * Puts the files in place, where they are invisible until the commit.
   *
   * @param replaced the partitions that get a new base, even if no file is for them
   */
  void publish(List<StagedFile> files, Set<String> replaced) {
    Map<String, List<StagedFile>> byPartition =
        files.stream().collect(Collectors.groupingBy(file -> file.partition));
    Set<String> losingRows = new TreeSet<>(replaced);
    files.stream()
        .filter(file -> file.holdsDeletes)
        .forEach(file -> losingRows.add(file.partition));
    Set<String> onlyGaining = new TreeSet<>(byPartition.keySet());
    onlyGaining.removeAll(losingRows);
    Set<String> all = new TreeSet<>(losingRows);
    all.addAll(onlyGaining);
    if (all.isEmpty()) {
      return;
    }

    metastore.transactions().declareWrite(transaction.id(), table, writeId, losingRows, true);
    metastore.transactions().declareWrite(transaction.id(), table, writeId, onlyGaining, false);
    Map<String, String> locations = metastore.partitions().addMissing(table, all);
    Parallel.forEach(
        all,
        partition ->
            fill(
                new Path(Objects.requireNonNull(locations.get(partition), partition)),
                byPartition.getOrDefault(partition, Collections.emptyList()),
                replaced.contains(partition)));
    metastore.statistics().withdraw(table, all, writeId, snapshot.writes());
  }

  private void fill(Path partition, Collection<StagedFile> files, boolean isReplaced) {
    try {
      if (isReplaced && files.isEmpty()) {
        staging.makeEmptyBase(new Path(partition, AcidFolder.name(Kind.BASE, writeId, 0)));
      }
      for (List<StagedFile> forOnePlace :
          files.stream().collect(Collectors.groupingBy(file -> file.place)).values()) {
        staging.move(forOnePlace, partition);
      }
    } catch (IOException e) {
      throw FileErrors.writing(partition, e);
    }
  }

  private TaskMark markFor(Operation operation) {
    if (new Layout(target, operation).needsOneTaskPerBucket()) {
      return TaskMark.NONE;
    }
    return operation == Operation.OVERWRITE || (table.isInsertOnly() && !table.isBucketed())
        ? TaskMark.BUCKET
        : TaskMark.STATEMENT;
  }
}
