package org.hivemerge.spark.acid.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.files.Lister;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.types.RowIdColumn;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.store.Transaction;
import scala.Tuple2;

/** A table's files in one snapshot, for work that goes row by row. */
public final class RowScan implements TableScan {
  private final HiveTable table;
  private final List<Split> splits;
  private final Broadcast<SerializableConfiguration> conf;
  private final boolean hasIds;
  private final List<Filter> filters;

  /** Takes the splits once they are listed. */
  RowScan(LockedTable locked, List<Split> splits, boolean hasIds) {
    locked.transaction.requireOpen();
    this.table = locked.table;
    this.splits = splits;
    this.conf = ReaderFactory.sharedConf(locked.settings);
    this.hasIds = hasIds;
    this.filters = Collections.emptyList();
  }

  private RowScan(RowScan all, List<Filter> filters) {
    this.table = all.table;
    this.splits = all.splits;
    this.conf = all.conf;
    this.hasIds = all.hasIds;
    this.filters = filters;
  }

  public static RowScan of(LockedTable locked) {
    return new RowScan(
        locked, locked.splits(Lister.Purpose.ROWS_WITH_IDS, addressableSizes()), true);
  }

  /** It has the rows of keys that have been erased since. */
  public static RowScan ofVersion(LockedTable locked, long version) {
    VersionFiles files = new VersionFiles(locked, version, version);
    files.requireAllPartitions();
    return new RowScan(locked, files.rows(Split.Rows.ALL, addressableSizes()), true);
  }

  private static Split.Sizes addressableSizes() {
    Split.Sizes sizes = Split.Sizes.ofSession();
    long leastOpenCost = sizes.mostBytes / (RowAddress.MOST_SLICES - 1) + 1;
    return new Split.Sizes(sizes.mostBytes, Math.max(sizes.openCost, leastOpenCost));
  }

  /** For rows that no query may see. Each task has one file. */
  public static RowScan ofDisk(LockedTable locked, Lister.Purpose purpose) {
    long mostBytes = Split.Sizes.ofSession().mostBytes;
    return new RowScan(
        locked, locked.splits(purpose, new Split.Sizes(mostBytes, mostBytes)), false);
  }

  @Override
  public TableScan skipping(List<Filter> filters) {
    return new RowScan(this, filters);
  }

  @Override
  public <T> JavaRDD<T> read(StructType columns, Reader<T> reader) {
    return read(planOf(columns), reader);
  }

  <T> JavaRDD<T> read(ReadPlan plan, Reader<T> reader) {
    Opener opener = opener(plan);
    return splits.isEmpty()
        ? Frames.context().emptyRDD()
        : tasks().mapPartitions(task -> reader.over(opener.open(task.next())));
  }

  /** For a scan of the disk. */
  public Set<String> partitionsHolding(StructType columns, Transaction.RowTest test) {
    return new TreeSet<>(
        read(
                columns,
                rows ->
                    holdsAny(rows, test.inTask())
                        ? Collections.singleton(((Cursor) rows).partition()).iterator()
                        : Collections.<String>emptyIterator())
            .collect());
  }

  private static boolean holdsAny(RowCursor file, Predicate<InternalRow> isSought) {
    try {
      return Iterators.map(file, row -> isSought.test(row.row()) ? row : null).hasNext();
    } catch (RuntimeException unreadable) {
      // What a writer left halfway may hold anything, but a file that is cleaned away holds
      // nothing.
      return !(unreadable instanceof Refusal
          && ((Refusal) unreadable).code() == ErrorCode.MERGE_SNAPSHOT_GONE);
    }
  }

  @Override
  public <T> JavaRDD<T> fetch(
      StructType columns, JavaPairRDD<Long, byte[]> requests, Fetcher<T> fetch) {
    Opener opener = opener(planOf(columns));
    return splits.isEmpty()
        ? Frames.context().emptyRDD()
        : tasks()
            .zipPartitions(
                RowAddress.route(requests, splits.size()).values(),
                (task, own) -> fetch.from(opener.open(task.next()), own));
  }

  private JavaRDD<Tuple2<Integer, Split>> tasks() {
    List<Tuple2<Integer, Split>> numbered = new ArrayList<>();
    splits.forEach(split -> numbered.add(new Tuple2<>(numbered.size(), split)));
    return Frames.context().parallelize(numbered, numbered.size());
  }

  private ReadPlan planOf(StructType columns) {
    StructType output =
        hasIds ? columns.add(RowIdColumn.ROW.columnName(), RowIdColumn.ROW.type()) : columns;
    return new ReadPlan(table, output, filters, true, Versions.LATEST);
  }

  /** Each cursor closes its file when the task ends. */
  private Opener opener(ReadPlan plan) {
    Broadcast<SerializableConfiguration> shared = conf;
    return task -> {
      Cursor rows = new Cursor(plan, task._2(), task._1(), shared.value().value());
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) ended -> rows.close());
      return rows;
    };
  }

  private interface Opener extends Serializable {
    Cursor open(Tuple2<Integer, Split> task);
  }
}
