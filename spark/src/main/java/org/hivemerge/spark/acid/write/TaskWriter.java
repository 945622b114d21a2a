package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.hivemerge.spark.acid.orc.BucketWriter;
import org.hivemerge.spark.acid.orc.BucketWriters;
import org.hivemerge.spark.acid.types.Bucketing;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.hivemerge.spark.store.FileErrors;
import org.jspecify.annotations.Nullable;

/**
 * Writes one attempt's rows to files of its own in the staging folder. Rows come sorted by
 * partition and bucket, so only one file of inserts and one of deletes are open.
 */
final class TaskWriter implements DeltaWriter<InternalRow> {
  private final WriterFactory write;
  private final HiveTable table;
  private final BucketWriters bucketWriters;
  private final int task;
  private final long attempt;
  private final int[] notNullColumns;
  private final int firstPartitionColumn;
  private final PartitionValues partitionValues;
  private final StructField[] partitionColumns;
  private final StagedFile.Report report = new StagedFile.Report();
  private final OpenFile inserts = new OpenFile(false);
  private final OpenFile deletes = new OpenFile(true);
  private final @Nullable Bucketing bucketing;
  private @Nullable BucketSorter unsorted;
  private @Nullable InternalRow partitionOfInserts;
  private UTF8String partitionOfDeletes = UTF8String.EMPTY_UTF8;

  TaskWriter(WriterFactory write, int task, long attempt) {
    this.write = write;
    this.table = write.table;
    this.bucketWriters = write.bucketWriters();
    this.task = task;
    this.attempt = attempt;
    List<HiveColumn> columns = table.columns();
    notNullColumns =
        IntStream.range(0, columns.size()).filter(i -> columns.get(i).isNotNull()).toArray();
    firstPartitionColumn = table.dataColumns().size();
    partitionValues = new PartitionValues(table);
    partitionColumns = partitionValues.schema().fields();
    bucketing = table.isBucketed() ? Bucketing.of(table) : null;
  }

  @Override
  public void insert(InternalRow given) {
    InternalRow row = write.alignment == null ? given : write.alignment.apply(given);
    requireValues(row);
    try {
      if (!isInPartitionOfInserts(row)) {
        drainUnsorted();
        InternalRow values = partitionOf(row);
        inserts.turnTo(partitionValues.nameOf(values));
        partitionOfInserts = values;
      }
      if (bucketing == null || write.areSortedByBucket) {
        add(row);
      } else {
        if (unsorted == null) {
          unsorted = new BucketSorter(HiveTypes.valuesOf(table.columns()));
        }
        unsorted.add(bucketing.bucketOf(row), row);
      }
    } catch (IOException e) {
      throw FileErrors.writing(table.location(), e);
    }
  }

  /** The columns are those that {@link RowChange} asks for. */
  @Override
  public void delete(InternalRow metadata, InternalRow id) {
    delete(metadata.getUTF8String(0), new RowId(id.getLong(0), id.getInt(1), id.getLong(2)));
  }

  void delete(UTF8String partition, RowId row) {
    if (!partition.equals(partitionOfDeletes)) {
      partitionOfDeletes = partition.copy();
      deletes.turnTo(partition.toString());
    }
    try {
      deletes.of(RowId.bucketOf(row.bucketProperty())).delete(row);
    } catch (IOException e) {
      throw FileErrors.writing(table.location(), e);
    }
  }

  @Override
  public void update(InternalRow metadata, InternalRow id, InternalRow row) {
    throw new UnsupportedOperationException("An update comes as a delete and an insert");
  }

  @Override
  public WriterCommitMessage commit() {
    try {
      drainUnsorted();
    } catch (IOException e) {
      throw FileErrors.writing(table.location(), e);
    }
    closeFiles();
    return report;
  }

  /** The driver deletes the staging folder, with whatever no successful attempt has reported. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    try {
      closeFiles();
    } finally {
      write.tidyUpAfterTask();
    }
  }

  private void closeFiles() {
    try {
      inserts.close();
    } finally {
      deletes.close();
    }
  }

  private void add(InternalRow row) throws IOException {
    int bucket = bucketing == null ? write.bucketOf(task) : bucketing.bucketOf(row);
    // The files of an insert-only table hold no ids, so they can have any number.
    int property = table.isInsertOnly() ? 0 : RowId.bucketProperty(bucket, write.statementOf(task));
    inserts.of(bucket).insert(property, row);
  }

  private void drainUnsorted() throws IOException {
    if (unsorted != null) {
      for (scala.collection.Iterator<InternalRow> rows = unsorted.sorted(); rows.hasNext(); ) {
        add(rows.next());
      }
      unsorted = null;
    }
  }

  private void requireValues(InternalRow row) {
    for (int column : notNullColumns) {
      if (row.isNullAt(column)) {
        throw Refusal.of(
            ErrorCode.MERGE_CONSTRAINT,
            "The column "
                + table.columns().get(column).name()
                + " of "
                + table
                + " is NOT NULL, and nothing was written. Give each row a value for it.");
      }
    }
  }

  private boolean isInPartitionOfInserts(InternalRow row) {
    if (partitionOfInserts == null) {
      return false;
    }
    for (int i = 0; i < partitionColumns.length; i++) {
      if (!Objects.equals(
          valueAt(row, firstPartitionColumn + i, i), valueAt(partitionOfInserts, i, i))) {
        return false;
      }
    }
    return true;
  }

  private InternalRow partitionOf(InternalRow row) {
    GenericInternalRow values = new GenericInternalRow(partitionColumns.length);
    for (int i = 0; i < partitionColumns.length; i++) {
      values.update(i, InternalRow.copyValue(valueAt(row, firstPartitionColumn + i, i)));
    }
    return values;
  }

  private @Nullable Object valueAt(InternalRow row, int ordinal, int partitionColumn) {
    return row.isNullAt(ordinal)
        ? null
        : row.get(ordinal, partitionColumns[partitionColumn].dataType());
  }

  /** The file of the current partition and bucket. */
  private final class OpenFile {
    private final boolean holdsDeletes;

    /**
     * Two values that Spark sorts as one, such as 0.0 and -0.0, can take turns. Ids must not
     * repeat.
     */
    private final Map<List<Object>, Long> earlierRows = new HashMap<>();

    private String partition = PartitionName.WHOLE_TABLE;
    private int bucket;
    private @Nullable BucketWriter writer;

    OpenFile(boolean holdsDeletes) {
      this.holdsDeletes = holdsDeletes;
    }

    void turnTo(String next) {
      close();
      partition = next;
    }

    BucketWriter of(int wanted) throws IOException {
      if (writer != null && wanted == bucket) {
        return writer;
      }
      close();
      bucket = wanted;
      String place = holdsDeletes ? write.placeOfDeletes(bucket) : write.placeOfInserts(bucket);
      StagedFile file =
          new StagedFile(attempt + "-" + report.files.size(), partition, holdsDeletes, place);
      Path path = write.pathOf(file);
      writer =
          bucketWriters.open(
              path, earlierRows.getOrDefault(Arrays.<Object>asList(partition, bucket), 0L));
      report.files.add(file);
      return writer;
    }

    void close() {
      try (BucketWriter closing = writer) {
        writer = null;
        if (closing != null) {
          earlierRows.merge(Arrays.<Object>asList(partition, bucket), closing.inserts(), Long::sum);
        }
      } catch (IOException e) {
        throw FileErrors.writing(table.location(), e);
      }
    }
  }
}
