package org.hivemerge.spark.jobs;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.text.PredicateLiterals;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.SqlText;
import org.hivemerge.spark.store.TableScan;
import org.hivemerge.spark.values.PlainType;
import org.hivemerge.spark.values.SparkTypes;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The keys that an erasure is about. Each is a packed {@link KeyedRow} that has only a digest. */
final class KeyList {
  private final JobSession session;
  private final Erasure erasure;

  KeyList(JobSession session, Erasure erasure) {
    this.session = session;
    this.erasure = erasure;
  }

  JavaRDD<byte[]> toErase() {
    if (!erasure.where().isPresent()) {
      return listed();
    }
    JavaRDD<InternalRow> rows = storedRows();
    if (erasure.rejected().exists()) {
      rows = rows.union(known(rejectedRows()));
    }
    if (erasure.memory().has(EventTable.VALUES)
        && !erasure.key().columns().containsAll(erasure.searched())) {
      rows = rows.union(known(events()));
    }
    return erasure.memory().exists() && !erasure.speltKeys().isEmpty()
        ? meeting(rows).union(remembered(speltKeys()))
        : meeting(rows);
  }

  /** These need no row in any table. */
  JavaRDD<byte[]> toReportOn() {
    return erasure.where().isPresent() ? speltKeys() : listed();
  }

  private JavaRDD<byte[]> listed() {
    SourceRows rows =
        session.request.source.read(
            session, erasure.listed(), erasure.cleaning(), Collections.emptyMap());
    SourceLayout layout = rows.layout;
    TableSchema target = erasure.targetSchema();
    Key key = erasure.key();
    List<Cast> casts = erasure.casts();
    return rows.all()
        .mapPartitions(
            all -> {
              SourceRow source = new SourceRow(layout, new RowValues(target, key), key, casts);
              return Iterators.map(
                  all,
                  row -> {
                    RowValues values = source.turnTo(row);
                    return entry(values.digest(), values.hasUnfitKey(), source.loss());
                  });
            });
  }

  private JavaRDD<InternalRow> storedRows() {
    RowPredicate where = where();
    TableSchema target = erasure.targetSchema();
    Key key = erasure.key();
    return scan(erasure.target())
        .read(
            where.after(RowValues.schemaOf(key.columns())),
            rows -> {
              RowValues values = new RowValues(target, key).reading(key.columns());
              return Iterators.map(
                  rows,
                  stored -> {
                    values.turnTo(stored.row());
                    return where.rowOf(
                        entry(values.digest(), values.hasUnfitKey(), null),
                        stored.row(),
                        key.columns().size());
                  });
            });
  }

  private JavaRDD<InternalRow> rejectedRows() {
    RowPredicate where = where();
    List<Column> searched = erasure.searched();
    List<Column> key = erasure.key().columns();
    return scan(erasure.rejected().name())
        .read(
            RejectedRow.COLUMNS,
            rows -> {
              List<ValueType> types = typesOf(searched);
              return Iterators.map(
                  rows,
                  stored -> {
                    RejectedRow row = new RejectedRow(stored.row(), key);
                    return where.rowOf(
                        entry(row.digest, row.lacksKey, null),
                        i -> row.valueOf(searched.get(i), (PlainType) types.get(i)));
                  });
            });
  }

  private JavaRDD<InternalRow> events() {
    RowPredicate where = where();
    List<Column> searched = erasure.searched();
    int[] places =
        searched.stream().mapToInt(erasure.targetSchema().inLastingOrder()::indexOf).toArray();
    return scan(erasure.memory().name())
        .read(
            Digests.OF_SIDE_TABLE.columns.add(EventTable.VALUES.name(), DataTypes.BinaryType),
            rows -> {
              List<ValueType> types = typesOf(searched);
              return Iterators.map(
                  rows,
                  stored -> {
                    InternalRow event = stored.row();
                    String cells = event.isNullAt(1) ? "" : CellText.ofBytes(event.getBinary(1));
                    return where.rowOf(
                        entry(RowKey.ofDigest(event.getUTF8String(0)), false, null),
                        i -> types.get(i).ofCell(Cells.valueIn(cells, places[i])));
                  });
            });
  }

  private JavaRDD<byte[]> speltKeys() {
    RowPredicate where = where();
    List<Column> searched = erasure.searched();
    List<Column> key = erasure.key().columns();
    List<ValueType> types = typesOf(searched);
    RowValues values = new RowValues(erasure.targetSchema(), erasure.key());
    List<InternalRow> rows = new ArrayList<>();
    for (List<String> literals : erasure.speltKeys()) {
      for (int part = 0; part < key.size(); part++) {
        values.setPlain(
            key.get(part),
            PlainCasts.apply(SqlText.textOf(literals.get(part)), key.get(part).type()));
      }
      rows.add(
          where.rowOf(
              entry(values.digest(), false, null),
              i ->
                  key.contains(searched.get(i))
                      ? ((PlainType) types.get(i)).ofPlain(values.plain(searched.get(i)))
                      : null));
    }
    return meeting(known(Frames.context().parallelize(rows, 1)));
  }

  /** Those of the keys that the memory has. */
  private JavaRDD<byte[]> remembered(JavaRDD<byte[]> keys) {
    Set<String> digests =
        new HashSet<>(keys.map(packed -> KeyedRow.keyIn(packed).digest()).collect());
    return scan(erasure.memory().name())
        .read(
            Digests.OF_SIDE_TABLE.columns,
            rows ->
                Iterators.map(
                    rows,
                    event -> {
                      RowKey key = RowKey.ofDigest(event.row().getUTF8String(0));
                      return digests.contains(key.digest()) ? entry(key, false, null) : null;
                    }));
  }

  /**
   * A value that a side table lacks is NULL there, and must not meet a predicate for that reason.
   */
  private JavaRDD<InternalRow> known(JavaRDD<InternalRow> rows) {
    return PredicateLiterals.asksForNull(erasure.where().get())
        ? rows.filter(row -> !row.anyNull())
        : rows;
  }

  private JavaRDD<byte[]> meeting(JavaRDD<InternalRow> rows) {
    return where().answers(session.request.spark, rows).filter(Tuple2::_2).keys();
  }

  private RowPredicate where() {
    return new RowPredicate(Option.WHERE, erasure.where().get(), erasure.searched());
  }

  private TableScan scan(TableName table) {
    return session.transaction().scan(table, null);
  }

  /** Those in which a query sees the columns. */
  private static List<ValueType> typesOf(List<Column> columns) {
    return columns.stream()
        .map(column -> ValueType.of(column, SparkTypes.valueTypeOf(column), ZoneOffset.UTC))
        .collect(Collectors.toList());
  }

  private static byte[] entry(RowKey digest, boolean isUnfit, @Nullable String loss) {
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.SOURCE);
    row.order = Extracts.SINGLE;
    row.unfitKey = isUnfit;
    row.loss = loss;
    return new KeyedRow(digest, row).pack();
  }
}
