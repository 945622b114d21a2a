package org.hivemerge.spark.jobs;

import java.time.Instant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.rules.EraseRule;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.Transaction;
import org.jspecify.annotations.Nullable;

/** Erases the keys that a DataFrame lists. */
final class SparkEraser implements Pipeline.Eraser {
  private final JobSession session;
  private final Request request;
  private final Erasure erasure;
  private final PendingWrites writes;
  private final ErasedList erased;

  /** Each table that may hold something of a key. */
  private final Map<Side, TableName> tables = new EnumMap<>(Side.class);

  private JavaRDD<byte[]> listed = Frames.context().emptyRDD();
  private @Nullable Comparison found;

  SparkEraser(JobSession session, Erasure erasure, PendingWrites writes, ErasedList erased) {
    this.session = session;
    this.erasure = erasure;
    this.writes = writes;
    this.erased = erased;
    request = session.request;
    tables.put(Side.TARGET, erasure.target());
    if (erasure.memory().exists()) {
      tables.put(Side.EVENTS, erasure.memory().name());
    }
    if (erasure.rejected().exists()) {
      tables.put(Side.REJECTED, erasure.rejected().name());
    }
  }

  @Override
  public void readList() {
    Source.Rows rows = request.source.read(session, erasure.listed(), erasure.cleaning(), null);
    SourceLayout layout = rows.layout;
    TableSchema target = erasure.targetSchema();
    Key key = erasure.key();
    List<Cast> casts = erasure.casts();
    listed =
        request.source.keep(
            rows.bytes.mapPartitions(
                all -> {
                  SourceRow source = new SourceRow(layout, new RowValues(target, key), key, casts);
                  return Iterators.map(
                      all,
                      bytes -> {
                        RowValues values = source.turnTo(bytes);
                        NarrowRow<RowAddress> row = new NarrowRow<>(Side.SOURCE);
                        row.order = Extracts.SINGLE;
                        row.unfitKey = values.hasUnfitKey();
                        row.loss = source.loss();
                        return new KeyedRow(values.digest(), row).pack();
                      });
                }));
  }

  @Override
  public void lookUp() {
    long rows = listed.count();
    KeyFilter keys = KeyFilter.of(listed, rows);
    JavaRDD<byte[]> sides = listed;
    if (rows > 0) {
      for (Map.Entry<Side, TableName> table : tables.entrySet()) {
        sides = sides.union(read(table.getKey(), table.getValue(), keys));
      }
      for (TableName list : erasure.erased().lists()) {
        sides = sides.union(read(Side.ERASED, list, keys));
      }
    }
    found = Comparison.byKey(request, EraseRule.describe(), erasure.key(), sides);
    session.findings().addAll(found.findings);
  }

  /** Spark goes by file rights alone. */
  @Override
  public void requireRights() {}

  @Override
  public void suppress(Instant now) {
    erased.add(digests(), now);
  }

  @Override
  public void delete(Side side, TableName table, long rows) {
    if (side == Side.ERASED) {
      erased.remove(digests());
    } else if (rows > 0) {
      EditKind kind =
          side == Side.TARGET
              ? EditKind.REMOVE
              : side == Side.EVENTS ? EditKind.FORGET : EditKind.DISCARD;
      writes.add(
          side == Side.TARGET ? Write.Kind.TARGET : Write.Kind.SIDE_TABLE,
          table,
          Objects.requireNonNull(found).deletes(kind));
    }
  }

  /** The store searches as it purges. */
  @Override
  public void search() {}

  @Override
  public long compact() {
    Set<String> all = erased.digests();
    if (all.isEmpty()) {
      return 0;
    }
    Broadcast<Set<String>> sought = Frames.context().broadcast(all);
    return request.store.readAnew(
        later ->
            tables.entrySet().stream()
                .mapToLong(
                    table -> purge(later, table.getValue(), digestsIn(table.getKey()), sought))
                .sum());
  }

  private static long purge(
      Transaction later, TableName table, Digests digests, Broadcast<Set<String>> sought) {
    return later.purge(
        table,
        digests.columns,
        () -> {
          Set<String> erasedKeys = sought.value();
          Function<InternalRow, RowKey> keyOf = digests.inTask();
          return row -> erasedKeys.contains(keyOf.apply(row).digest());
        });
  }

  private Set<String> digests() {
    return new HashSet<>(
        Objects.requireNonNull(found)
            .only(EditKind.LIST)
            .map(packed -> KeyedEdit.unpack(packed).key.digest())
            .collect());
  }

  private JavaRDD<byte[]> read(Side side, TableName table, KeyFilter keys) {
    return SideReader.digests(side, digestsIn(side), session.transaction().scan(table, null), keys);
  }

  private Digests digestsIn(Side side) {
    if (side == Side.TARGET) {
      return Digests.ofKey(erasure.targetSchema(), erasure.key());
    }
    return side == Side.ERASED ? Digests.OF_ERASED : Digests.OF_SIDE_TABLE;
  }
}
