package org.hivemerge.spark.lake.iceberg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.spark.FileRewriteCoordinator;
import org.apache.iceberg.spark.SparkTableCache;
import org.apache.iceberg.spark.SparkWriteOptions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeErrors;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.store.Frames;
import org.roaringbitmap.RoaringBitmap;

/** One snapshot in the making. Iceberg's own writer lays the rows out as the table wants them. */
final class IcebergChange implements FileChange {
  /** From format 3 on, a copied row keeps these. A new one gets them from its commit. */
  static final List<String> LINEAGE =
      Arrays.asList(
          MetadataColumns.ROW_ID.name(), MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name());

  private final BaseTable table;
  private final TableName name;
  private final List<DataFile> addedRows = new ArrayList<>();
  private final List<DataFile> removedRows = new ArrayList<>();
  private final List<DeleteFile> addedDeletes = new ArrayList<>();
  private final List<DeleteFile> removedDeletes = new ArrayList<>();
  private boolean mayHaveCommitted;

  /** Takes a table with {@link PinnedOperations}. */
  IcebergChange(BaseTable table, TableName name) {
    this.table = table;
    this.name = name;
  }

  @Override
  public void add(Dataset<Row> rows) {
    Dataset<Row> whole = rows;
    for (String column :
        TableUtil.supportsRowLineage(table) ? LINEAGE : Collections.<String>emptyList()) {
      whole = whole.withColumn(column, functions.lit(null).cast(DataTypes.LongType));
    }
    copy(whole);
  }

  @Override
  public void copy(Dataset<Row> rows) {
    String write = UUID.randomUUID().toString();
    SparkTableCache.get().add(write, table);
    try {
      (writesOrc() ? OrcTimes.checked(rows) : rows)
          .write()
          .format("iceberg")
          .option(SparkWriteOptions.REWRITTEN_FILE_SCAN_TASK_SET_ID, write)
          .option(SparkWriteOptions.MERGE_SCHEMA, false)
          .mode(SaveMode.Append)
          .save(write);
      addedRows.addAll(FileRewriteCoordinator.get().fetchNewFiles(table, write));
    } finally {
      SparkTableCache.get().remove(write);
      FileRewriteCoordinator.get().clearRewrite(table, write);
    }
  }

  @Override
  public void remove(LakeFile file) {
    removedRows.add(IcebergFile.taskOf(file).file());
    removedDeletes.addAll(IcebergFile.ownDeletes(file));
  }

  @Override
  public void hide(Map<LakeFile, RoaringBitmap> positions) {
    addedDeletes.addAll(DeleteFiles.write(table, positions));
    positions.keySet().forEach(file -> removedDeletes.addAll(IcebergFile.ownDeletes(file)));
  }

  @Override
  public long commit(long id) {
    SnapshotUpdate<?> update = id == 0 ? compaction() : removesRows() ? delta() : append();
    if (id != 0) {
      update.set(IcebergTable.COMMIT_ID, Long.toString(id));
    }
    update.set("spark.app.id", Frames.context().sc().applicationId());
    mayHaveCommitted = true;
    try {
      update.commit();
    } catch (Refusal | CommitFailedException notCommitted) {
      mayHaveCommitted = false;
      throw notCommitted instanceof Refusal
          ? notCommitted
          : LakeErrors.changed(name).followedBy(Messages.oneLine(notCommitted.toString()));
    }
    return table.currentSnapshot().sequenceNumber();
  }

  @Override
  public LongSummaryStatistics sizes() {
    return addedRows.stream().mapToLong(DataFile::fileSizeInBytes).summaryStatistics();
  }

  @Override
  public void end() {
    if (!mayHaveCommitted) {
      Stream.<ContentFile<?>>concat(addedRows.stream(), addedDeletes.stream())
          .map(ContentFile::location)
          .distinct()
          .forEach(table.io()::deleteFile);
    }
  }

  private boolean writesOrc() {
    return "orc".equalsIgnoreCase(table.properties().get(TableProperties.DEFAULT_FILE_FORMAT));
  }

  private boolean removesRows() {
    return !removedRows.isEmpty() || !addedDeletes.isEmpty();
  }

  /** A stream that reads the table can follow only this kind. */
  private AppendFiles append() {
    AppendFiles append = table.newAppend();
    addedRows.forEach(append::appendFile);
    return append;
  }

  private RowDelta delta() {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    addedRows.forEach(delta::addRows);
    removedRows.forEach(delta::removeRows);
    addedDeletes.forEach(delta::addDeletes);
    removedDeletes.forEach(delta::removeDeletes);
    return delta;
  }

  private RewriteFiles compaction() {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    addedRows.forEach(rewrite::addFile);
    removedRows.forEach(rewrite::deleteFile);
    removedDeletes.forEach(rewrite::deleteFile);
    return rewrite;
  }
}
