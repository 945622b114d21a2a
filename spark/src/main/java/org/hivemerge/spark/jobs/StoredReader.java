package org.hivemerge.spark.jobs;

import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.hivemerge.spark.store.RowCursor;
import org.hivemerge.spark.store.TableScan;
import org.jspecify.annotations.Nullable;

/** Cuts the target's rows down to narrow ones. */
final class StoredReader {

  private final StoredColumns columns;
  private final RowValues values;
  private final List<Column> compared;
  private final @Nullable Object asOf;

  /** For rows that start with the columns of {@link #schemaOf}. */
  StoredReader(Pass pass) {
    columns = pass.stored;
    values = new RowValues(pass.target.table(), pass.target.key()).reading(columns.all());
    compared = pass.target.compared();
    asOf = columns.skipsEarlierRows ? pass.target.history().plainAsOf() : null;
  }

  static StructType schemaOf(Pass pass) {
    return RowValues.schemaOf(pass.stored.all());
  }

  /** The packed {@link KeyedRow}s that may concern the rule. */
  static JavaRDD<byte[]> read(SparkSession spark, Pass pass, TableScan target, KeyFilter keys) {
    if (pass.batch().isPresent() && pass.options.has(Option.SCOPE)) {
      return withScope(spark, pass, target, keys);
    }
    JavaRDD<byte[]> narrow =
        target.read(
            schemaOf(pass),
            rows -> {
              StoredReader reader = new StoredReader(pass);
              return Iterators.map(rows, row -> reader.packed(row, keys));
            });
    return pass.stored.findsSharedIds ? withSharedIds(narrow) : narrow;
  }

  NarrowRow<RowAddress> narrow(RowCursor stored) {
    values.turnTo(stored.row());
    NarrowRow<RowAddress> row = new NarrowRow<>(NarrowRow.Side.TARGET);
    row.place = stored.place();
    row.unfitKey = values.hasUnfitKey();
    row.hash = columns.hashesValues ? Long.valueOf(values.hash(compared)) : number(columns.hash);
    row.checkedHash = number(columns.checkedHash);
    row.id = number(columns.id);
    row.from = plain(columns.start);
    row.to = plain(columns.end);
    row.flag = plain(columns.flag);
    row.cells = values.carried(columns.carried, column -> false);
    return row;
  }

  private byte @Nullable [] packed(RowCursor stored, KeyFilter keys) {
    RowKey key = values.turnTo(stored.row()).keyIf(keys).orElse(null);
    return key == null
            || (asOf != null
                && columns.target.history().boundaries().endsBefore(plain(columns.end), asOf))
        ? null
        : new KeyedRow(key, narrow(stored)).pack();
  }

  private @Nullable Long number(@Nullable Column column) {
    return column == null ? null : (Long) values.get(column);
  }

  private @Nullable Object plain(@Nullable Column column) {
    return column == null ? null : values.plain(column);
  }

  private static JavaRDD<byte[]> withScope(
      SparkSession spark, Pass pass, TableScan target, KeyFilter keys) {
    RowPredicate scope =
        new RowPredicate(
            Option.SCOPE,
            Objects.requireNonNull(pass.options.text(Option.SCOPE)),
            pass.scopeColumns());
    int first = schemaOf(pass).length();
    JavaRDD<InternalRow> rows =
        target.read(
            scope.after(schemaOf(pass)),
            all -> {
              StoredReader reader = new StoredReader(pass);
              return Iterators.<InternalRow>map(
                  all,
                  stored -> {
                    byte[] packed = reader.packed(stored, keys);
                    return packed == null ? null : scope.rowOf(packed, stored.row(), first);
                  });
            });
    return scope
        .answers(spark, rows)
        .map(
            answer -> {
              KeyedRow narrow = KeyedRow.unpack(answer._1());
              narrow.row.isOutOfScope = !answer._2();
              return narrow.pack();
            });
  }

  private static JavaRDD<byte[]> withSharedIds(JavaRDD<byte[]> rows) {
    JavaPairRDD<Long, byte[]> byId =
        rows.keyBy(row -> KeyedRow.unpack(row).row.id).filter(row -> row._1() != null);
    return byId.join(byId.mapValues(row -> 1L).reduceByKey(Long::sum))
        .map(
            counted -> {
              KeyedRow narrow = KeyedRow.unpack(counted._2()._1());
              narrow.row.sharesId = counted._2()._2() > 1;
              return narrow.pack();
            })
        .union(rows.filter(row -> KeyedRow.unpack(row).row.id == null));
  }
}
