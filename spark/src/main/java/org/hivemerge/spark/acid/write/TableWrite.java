package org.hivemerge.spark.acid.write;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.hivemerge.core.acid.AcidFolder;
import org.hivemerge.core.acid.AcidFolder.Kind;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.ledger.files.ObjectStores;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.files.Parallel;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.WriteEvents;
import org.hivemerge.spark.acid.plans.CachedPlans;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.types.Alignment;
import org.hivemerge.spark.acid.write.WriterFactory.TaskMark;
import org.hivemerge.spark.store.FileErrors;
import org.jspecify.annotations.Nullable;

/** One table's part of a transaction: its write id, and the steps that come before the commit. */
final class TableWrite {
  final HiveTable table;
  final long writeId;
  final Staging staging;

  final WriteTarget target;
  final Configuration conf;
  private final Metastore metastore;
  private final AcidTransaction transaction;
  private final Snapshot snapshot;
  private final CompactorCare compactor;
  private @Nullable WriterFactory writers;

  /** The transaction must hold the table's lock. */
  TableWrite(WriteTarget target, AcidTransaction transaction) {
    this.target = target;
    this.table = target.table;
    this.metastore = target.metastore();
    this.transaction = transaction;
    snapshot = transaction.read(target.settings, table);
    writeId = transaction.writeId(target.settings, table);
    conf = target.settings.hadoopConf();
    staging = new Staging(table, transaction.id(), writeId, conf);
    compactor =
        new CompactorCare(metastore, table, new Lister(conf, snapshot, Lister.Purpose.ROWS));
    if (transaction.outlastsCommit() && ObjectStores.hold(staging.folder)) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "On Hive 3, Spark replaces rows by renaming a folder, and the store of "
              + table
              + " cannot do that in one step. Nothing was written. Use DELETE and INSERT, or run the statement in Hive.");
    }
    transaction.afterEnd(staging::tidyUp);
    staging.sweep(snapshot.transactions());
  }

  /** Without an alignment, it takes rows in the table's order and types, with exact times. */
  WriterFactory writers(Operation operation, @Nullable Alignment alignment, int tasks) {
    TaskMark mark = new Layout(target, operation).taskMark(tasks);
    boolean isInIds =
        mark == TaskMark.STATEMENT || (mark == TaskMark.BUCKET && !table.isInsertOnly());
    if (operation.inserts() && isInIds && tasks > RowId.MOST_BUCKETS_OR_STATEMENTS) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "The write to "
              + table
              + " has "
              + tasks
              + " tasks, and Hive's row ids tell only 4096 apart. Lower"
              + " spark.sql.shuffle.partitions, or raise"
              + " spark.sql.adaptive.advisoryPartitionSizeInBytes.");
    }
    staging.open();
    writers =
        new WriterFactory(
            this, operation == Operation.OVERWRITE ? Kind.BASE : Kind.DELTA, mark, alignment);
    return writers;
  }

  /**
   * Puts the files in place, where they are invisible until the commit.
   *
   * @param replaced the partitions that get a new base, even if no file is for them
   */
  void publish(List<StagedFile> files, Set<String> replaced) {
    List<StagedFile> joined = writers == null ? files : Concatenation.of(files, writers);
    Map<String, List<StagedFile>> byPartition =
        joined.stream().collect(Collectors.groupingBy(file -> file.partition));
    Set<String> losingRows = new TreeSet<>(replaced);
    joined.stream()
        .filter(file -> file.holdsDeletes)
        .forEach(file -> losingRows.add(file.partition));
    Set<String> all = new TreeSet<>(replaced);
    all.addAll(byPartition.keySet());
    if (all.isEmpty()) {
      return;
    }

    transaction.declareWrite(table, all, losingRows);
    Map<String, String> locations = metastore.partitions().addMissing(table, all);
    List<PlacedFiles> placed =
        Parallel.map(
            all,
            partition ->
                fill(
                    partition,
                    new Path(Objects.requireNonNull(locations.get(partition), partition)),
                    byPartition.getOrDefault(partition, Collections.emptyList()),
                    replaced.contains(partition)));
    staging.moves.finish();
    if (transaction.hasListeners()) {
      WriteEvents events = metastore.writeEvents(table, transaction.id(), writeId);
      Parallel.forEach(placed, partition -> partition.announce(events, conf));
    }
    metastore.statistics().withdraw(table, all, writeId, snapshot.writes());

    SparkSession spark = SparkSession.active();
    transaction.afterCommit(
        () -> {
          staging.release(base());
          compactor.requestCompactions();
        });
    transaction.afterEnd(
        hasAborted -> {
          if (!hasAborted) {
            CachedPlans.refresh(spark, metastore, table.name());
          }
        });
  }

  private PlacedFiles fill(
      String partition, Path folder, List<StagedFile> files, boolean isReplaced) {
    try {
      if (isReplaced) {
        compactor.beforeBase(partition, folder);
      } else {
        compactor.beforeDeltas(partition, folder, files);
      }
      Path filled = isReplaced && transaction.outlastsCommit() ? staging.holdBack(folder) : folder;
      PlacedFiles placed = new PlacedFiles(partition, folder);
      if (files.isEmpty()) {
        placed.files.add(staging.makeEmptyBase(new Path(filled, base())));
      }
      for (StagedFile file : files) {
        placed.files.add(staging.move(file, filled));
      }
      staging.share(folder, placed.files);
      return placed;
    } catch (IOException e) {
      throw FileErrors.writing(folder, e);
    }
  }

  private String base() {
    return AcidFolder.name(Kind.BASE, writeId, 0);
  }
}
