package org.hivemerge.spark.jobs;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.columns.Lookup;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.jobs.RestoreJob;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.ErasedKeys;
import org.hivemerge.core.sidetables.ReservedIds;
import org.hivemerge.core.values.CellText;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.store.RowWrites;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * Compares two versions of a table by a digest of each whole row. Only those digests are shuffled,
 * and only the rows that come back are read a second time.
 */
final class SparkRestorer implements RestoreJob.Restorer {
  private final JobSession session;
  private final PendingWrites writes;
  private @Nullable Broadcast<Set<String>> erasedDigests;

  SparkRestorer(JobSession session, PendingWrites writes) {
    this.session = session;
    this.writes = writes;
  }

  @Override
  public RestoreJob.Differences compare(
      TableSchema table, OptionalLong version, Side side, boolean mayAddRows) {
    List<Column> columns = table.columns();
    JavaRDD<byte[]> rows =
        digests(
            session.transaction().scan(table.name(), null),
            columns,
            new StructType(),
            () -> row -> Side.TARGET);
    TableScan earlier =
        version.isPresent()
            ? session.transaction().scanVersion(table.name(), version.getAsLong())
            : null;
    if (earlier != null) {
      rows =
          rows.union(
              mayAddRows
                  ? withoutErased(earlier, table, side)
                  : digests(earlier, columns, new StructType(), () -> row -> Side.ERASED));
    }
    JavaRDD<byte[]> surplus =
        session.request.source.keep(
            rows.keyBy(packed -> KeyedRow.keyIn(packed).digest())
                .groupByKey()
                .values()
                .flatMap(SparkRestorer::unpaired));
    JavaRDD<byte[]> toRemove = surplus.filter(row -> sideOf(row) == Side.TARGET);
    JavaRDD<byte[]> toRestore = surplus.filter(row -> sideOf(row) == Side.SOURCE);
    return new RestoreJob.Differences(
        toRemove.count(),
        toRestore.count(),
        () -> {
          JavaRDD<RowWrite> deletes = toRemove.map(row -> RowWrite.delete(placeOf(row)));
          writes.add(
              side == Side.TARGET ? Write.Kind.TARGET : Write.Kind.SIDE_TABLE,
              table.name(),
              new RowWrites(
                  earlier == null ? deletes : deletes.union(inserts(earlier, columns, toRestore))));
        });
  }

  @Override
  public void findHighestIds(Column id, ReservedIds ids) {
    VersionNumbers.findHighest(
        session.target(), id, ids, session.transaction(), session.findings());
  }

  @Override
  public void reserveIds(TableName ids, long highest) {
    VersionNumbers.reserve(ids, highest, writes);
  }

  private JavaRDD<byte[]> withoutErased(TableScan earlier, TableSchema table, Side side) {
    ErasedKeys erased =
        new ErasedKeys(
            session.catalog(), Lookup.writableTarget(session.catalog(), session.target()));
    if (!erased.hasLists()) {
      return digests(earlier, table.columns(), new StructType(), () -> row -> Side.SOURCE);
    }
    Digests keys =
        side == Side.TARGET
            ? Digests.ofKey(table, new Key(table, erased.keyNames()))
            : Digests.OF_SIDE_TABLE;
    if (erasedDigests == null) {
      erasedDigests =
          Frames.context()
              .broadcast(new HashSet<>(ErasedList.timesIn(session.transaction(), erased).keySet()));
    }
    Broadcast<Set<String>> listed = erasedDigests;
    return digests(
        earlier,
        table.columns(),
        keys.columns,
        () -> {
          Function<InternalRow, RowKey> keyOf = keys.inTask();
          return row ->
              listed.value().contains(keyOf.apply(row).digest()) ? Side.ERASED : Side.SOURCE;
        });
  }

  /** Gives packed {@link KeyedRow}s. The sides see rows that start with the given first columns. */
  private static JavaRDD<byte[]> digests(
      TableScan table, List<Column> columns, StructType first, Sides sides) {
    int offset = first.length();
    return table.read(
        Frames.joined(first, RowValues.schemaOf(columns)),
        rows -> {
          ValueType[] types = columns.stream().map(ValueType::of).toArray(ValueType[]::new);
          Function<InternalRow, Side> side = sides.inTask();
          RowEncoder encoder = new RowEncoder();
          return Iterators.map(
              rows,
              row -> {
                // A row hash takes some different values as equal, such as 0.0 and -0.0. A cell
                // does not.
                encoder.startRow();
                for (int i = 0; i < types.length; i++) {
                  byte[] cell =
                      CellText.bytesOf(types[i].cell(types[i].get(row.row(), offset + i)));
                  encoder.putBinary(cell, cell.length);
                }
                long[] lowThenHigh = encoder.halvesOfHash128();
                NarrowRow<RowAddress> narrow = new NarrowRow<>(side.apply(row.row()));
                narrow.place = row.place();
                return new KeyedRow(new RowKey(lowThenHigh[1], lowThenHigh[0], ""), narrow).pack();
              });
        });
  }

  /** Of equal rows, those that one version has more often than the other. */
  private static Iterator<byte[]> unpaired(Iterable<byte[]> equalRows) {
    List<byte[]> present = new ArrayList<>();
    List<byte[]> earlier = new ArrayList<>();
    equalRows.forEach(row -> (sideOf(row) == Side.TARGET ? present : earlier).add(row));
    List<byte[]> more = present.size() > earlier.size() ? present : earlier;
    // A task that runs again must choose the same ones.
    more.sort(Comparator.comparingLong(row -> placeOf(row).address));
    return more.listIterator(Math.min(present.size(), earlier.size()));
  }

  private static Side sideOf(byte[] row) {
    return KeyedRow.unpack(row).row.side;
  }

  private static RowAddress placeOf(byte[] row) {
    return Objects.requireNonNull(KeyedRow.unpack(row).row.place);
  }

  private static JavaRDD<RowWrite> inserts(
      TableScan earlier, List<Column> columns, JavaRDD<byte[]> wanted) {
    return earlier.fetch(
        RowValues.schemaOf(columns),
        wanted.keyBy(row -> placeOf(row).address),
        (rows, requests) -> {
          ValueType[] types = columns.stream().map(ValueType::of).toArray(ValueType[]::new);
          return Iterators.map(
              requests,
              request -> {
                rows.moveTo(placeOf(request));
                GenericInternalRow row = new GenericInternalRow(types.length);
                for (int i = 0; i < types.length; i++) {
                  row.update(i, types[i].get(rows.row(), i));
                }
                return RowWrite.insert(row);
              });
        });
  }

  /**
   * A present row is the target's. An earlier one is the source's, or else it must not come back.
   */
  private interface Sides extends Serializable {
    Function<InternalRow, Side> inTask();
  }
}
