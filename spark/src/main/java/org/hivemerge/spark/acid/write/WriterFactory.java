package org.hivemerge.spark.acid.write;

import org.apache.hadoop.fs.Path;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.util.SerializableConfiguration;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.acid.BucketFiles;
import org.hivemerge.spark.acid.files.TaskFolder;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.acid.types.Alignment;
import org.hivemerge.spark.store.Frames;
import org.jspecify.annotations.Nullable;

/** Carries a write to the executors, and says where each task's files belong. */
final class WriterFactory implements DeltaWriterFactory, StreamingDataWriterFactory {
  private static final long serialVersionUID = 1L;

  /** What keeps the rows of two tasks apart. */
  enum TaskMark {
    /** The task's number is the statement's in its rows' ids, and the files are then joined. */
    STATEMENT,
    /** It is the bucket's, in a table that has none. */
    BUCKET,
    /** No two tasks get rows of one bucket. */
    NONE
  }

  final HiveTable table;
  final @Nullable Alignment alignment;

  /** Spark sorts them only if it can call the bucket function. A merge sorts its own. */
  final boolean areSortedByBucket;

  private final long writeId;
  private final Kind kindOfInserts;
  private final TaskMark mark;
  private final Path staging;
  private final Broadcast<SerializableConfiguration> conf;

  /** Without an alignment, any rows are in the table's order and types, with exact times. */
  WriterFactory(
      TableWrite write, Kind kindOfInserts, TaskMark mark, @Nullable Alignment alignment) {
    this.table = write.table;
    this.alignment = alignment;
    this.areSortedByBucket = alignment == null || write.target.hasBucketFunction;
    this.writeId = write.writeId;
    this.kindOfInserts = kindOfInserts;
    this.mark = mark;
    this.staging = write.staging.folder;
    this.conf = Frames.context().broadcast(new SerializableConfiguration(write.conf));
  }

  @Override
  public TaskWriter createWriter(int task, long attempt) {
    return new TaskWriter(this, task, attempt);
  }

  @Override
  public DataWriter<InternalRow> createWriter(int task, long attempt, long batch) {
    return createWriter(task, attempt);
  }

  int statementOf(int task) {
    return mark == TaskMark.STATEMENT ? task : 0;
  }

  /** The bucket of a task's rows if the table has no buckets. */
  int bucketOf(int task) {
    return mark == TaskMark.BUCKET ? task : 0;
  }

  String placeOfInserts(int bucket) {
    return AcidFolder.name(kindOfInserts, writeId, 0)
        + "/"
        + (table.isInsertOnly() ? BucketFiles.plainFile(bucket) : BucketFiles.eventFile(bucket));
  }

  String placeOfDeletes(int bucket) {
    return AcidFolder.name(Kind.DELETE_DELTA, writeId, 0) + "/" + BucketFiles.eventFile(bucket);
  }

  Path pathOf(StagedFile file) {
    return file.pathIn(staging);
  }

  void tidyUpAfterTask() {
    TaskFolder.deleteIfAbandoned(staging, conf.value().value());
  }

  BucketWriters bucketWriters() {
    return new BucketWriters(table, writeId, conf.value().value(), alignment == null);
  }
}
