package org.hivemerge.spark.lake.delta;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.RemoveFile;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.commands.DeletionVectorData;
import org.apache.spark.sql.delta.commands.DeletionVectorResult;
import org.apache.spark.sql.delta.commands.DeletionVectorWriter;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArrayFormat;
import org.apache.spark.sql.delta.util.Utils;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeErrors;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.store.FileErrors;
import org.hivemerge.spark.store.Frames;
import org.roaringbitmap.RoaringBitmap;
import scala.Function1;
import scala.Option;
import scala.Tuple2;
import scala.collection.JavaConverters;

/** One entry of the log in the making. Delta's own writer checks the table's constraints. */
final class DeltaChange implements FileChange {
  private final OptimisticTransaction transaction;
  private final DeltaLog log;
  private final TableName name;
  private final List<AddFile> added = new ArrayList<>();
  private final List<AddFile> removed = new ArrayList<>();
  private final List<Action> newVectors = new ArrayList<>();
  private boolean mayHaveCommitted;

  DeltaChange(OptimisticTransaction transaction, TableName name) {
    this.transaction = transaction;
    this.name = name;
    log = transaction.deltaLog();
    // The first makes a conflict of another's files, and the second of a job's empty commit too.
    transaction.readWholeTable();
    transaction.txnVersion(DeltaTable.APPLICATION);
  }

  @Override
  public void add(Dataset<Row> rows) {
    JavaConverters.seqAsJavaList(transaction.writeFiles(rows))
        .forEach(file -> added.add((AddFile) file));
  }

  @Override
  public void copy(Dataset<Row> rows) {
    add(rows);
  }

  @Override
  public void remove(LakeFile file) {
    removed.add(DeltaFile.entryOf(file));
  }

  @Override
  public void hide(Map<LakeFile, RoaringBitmap> positions) {
    Map<String, AddFile> files = new HashMap<>();
    List<DeletionVectorData> work = new ArrayList<>();
    positions.forEach(
        (file, rows) -> {
          files.put(file.path, DeltaFile.entryOf(file));
          work.add(vectorOf(file, rows));
        });
    Function1<
            scala.collection.Iterator<DeletionVectorData>,
            scala.collection.Iterator<DeletionVectorResult>>
        store =
            DeletionVectorWriter.createMapperToStoreDeletionVectors(
                SparkSession.active(),
                log.newDeltaHadoopConf(),
                log.dataPath(),
                Utils.getRandomPrefixLength(transaction.metadata()));
    List<DeletionVectorResult> stored =
        Frames.context()
            .parallelize(work, Math.min(work.size(), Frames.context().defaultParallelism()))
            .mapPartitions(
                own ->
                    JavaConverters.asJavaIterator(store.apply(JavaConverters.asScalaIterator(own))))
            .collect();
    for (DeletionVectorResult vector : stored) {
      Tuple2<AddFile, RemoveFile> newAndOld =
          Objects.requireNonNull(files.get(vector.filePath()))
              .removeRows(vector.deletionVector(), true, true);
      Collections.addAll(newVectors, newAndOld._1(), newAndOld._2());
    }
  }

  @Override
  public long commit(long id) {
    boolean changesRows = id != 0;
    long now = System.currentTimeMillis();
    List<Action> actions = new ArrayList<>(newVectors);
    added.forEach(file -> actions.add(changesRows ? file : asCopy(file)));
    removed.forEach(file -> actions.add(file.removeWithTimestamp(now, changesRows)));
    if (changesRows) {
      actions.add(new SetTransaction(DeltaTable.APPLICATION, id, Option.apply(now)));
    }
    mayHaveCommitted = true;
    try {
      return transaction.commit(JavaConverters.asScalaBuffer(actions), operation(changesRows));
    } catch (ConcurrentModificationException notCommitted) {
      if (!(notCommitted instanceof io.delta.exceptions.DeltaConcurrentModificationException)) {
        throw notCommitted;
      }
      mayHaveCommitted = false;
      throw LakeErrors.changed(name);
    }
  }

  @Override
  public LongSummaryStatistics sizes() {
    return added.stream().mapToLong(AddFile::size).summaryStatistics();
  }

  /** Deletion vectors hold no values, and are left to VACUUM. */
  @Override
  public void end() {
    for (AddFile file : mayHaveCommitted ? Collections.<AddFile>emptyList() : added) {
      Path path = file.absolutePath(log);
      try {
        path.getFileSystem(log.newDeltaHadoopConf()).delete(path, false);
      } catch (IOException e) {
        throw FileErrors.writing(path, e);
      }
    }
  }

  private DeltaOperations.Operation operation(boolean changesRows) {
    if (!changesRows) {
      return new DeltaOperations.Optimize(
          JavaConverters.asScalaBuffer(Collections.emptyList()),
          JavaConverters.asScalaBuffer(Collections.emptyList()),
          false,
          Option.empty(),
          false);
    }
    return removed.isEmpty() && newVectors.isEmpty()
        ? new DeltaOperations.Write(SaveMode.Append, Option.empty(), Option.empty(), Option.empty())
        : new DeltaOperations.Update(Option.empty());
  }

  private static AddFile asCopy(AddFile file) {
    return file.copy(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        false,
        file.stats(),
        file.tags(),
        file.deletionVector(),
        file.baseRowId(),
        file.defaultRowCommitVersion(),
        file.clusteringProvider());
  }

  private static DeletionVectorData vectorOf(LakeFile file, RoaringBitmap positions) {
    RoaringBitmapArray vector = new RoaringBitmapArray();
    for (int position : positions) {
      vector.add(position);
    }
    AddFile entry = DeltaFile.entryOf(file);
    return new DeletionVectorData(
        file.path,
        Option.apply(
            entry.deletionVector() == null ? null : entry.deletionVector().serializeToBase64()),
        vector.serializeAsByteArray(RoaringBitmapArrayFormat.Portable()),
        vector.cardinality());
  }
}
