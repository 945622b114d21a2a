package org.hivemerge.spark.lake;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.FileChange;
import org.hivemerge.spark.lake.table.LakeFile;
import org.hivemerge.spark.lake.table.LakeTable;
import org.hivemerge.spark.store.Frames;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowWrite;
import org.hivemerge.spark.values.SparkTypes;
import org.hivemerge.spark.values.ValueType;
import org.roaringbitmap.RoaringBitmap;

/** Turns a job's changes of one table's rows into changes of its files. */
final class LakeWrite {
  /** Spark's name for the folder of NULL. */
  private static final UTF8String NULL_PARTITION =
      UTF8String.fromString("__HIVE_DEFAULT_PARTITION__");

  private LakeWrite() {}

  /** Computes the changes once. Returns false if there were none. */
  static boolean stage(TableState state, JavaRDD<RowWrite> changes, FileChange files) {
    if (changes.getNumPartitions() == 0) {
      return false;
    }
    RowSet deleted = RowSet.shared();
    files.add(inserts(state, changes, deleted));
    boolean changesRows = !deleted.isZero() || files.sizes().getCount() > 0;
    delete(state, deleted, files);
    return changesRows;
  }

  static void delete(TableState state, RowSet deleted, FileChange files) {
    if (deleted.isZero()) {
      return;
    }
    Map<LakeFile, RoaringBitmap> hidden = new LinkedHashMap<>();
    Map<LakeFile, RoaringBitmap> rewritten = new LinkedHashMap<>();
    deleted
        .in(state.files())
        .forEach(
            (file, rows) -> (state.table.hidesRowsIn(file) ? hidden : rewritten).put(file, rows));
    if (!hidden.isEmpty()) {
      files.hide(hidden);
    }
    if (!rewritten.isEmpty()) {
      files.copy(
          state
              .table
              .read(new ArrayList<>(rewritten.keySet()))
              .filter(functions.not(RowSet.holds(rewritten)))
              .drop(LakeTable.FILE, LakeTable.POSITION));
      rewritten.keySet().forEach(files::remove);
    }
  }

  private static Dataset<Row> inserts(TableState state, JavaRDD<RowWrite> changes, RowSet deleted) {
    TableName name = state.name;
    StructField[] fields = state.table.columns().fields();
    List<Column> columns = Stream.of(fields).map(SparkTypes::columnOf).collect(Collectors.toList());
    StructType given = new StructType();
    StructType stored = new StructType();
    for (int i = 0; i < fields.length; i++) {
      given = given.add(fields[i].name(), ValueType.of(columns.get(i)).sparkType());
      stored =
          stored.add(
              fields[i].name(),
              CharVarcharUtils.replaceCharVarcharWithString(fields[i].dataType()).asNullable());
    }
    StructType from = given;
    StructType to = stored;
    int[] required = IntStream.range(0, fields.length).filter(i -> !fields[i].nullable()).toArray();
    int[] nonEmpty =
        IntStream.range(0, fields.length)
            .filter(i -> columns.get(i).type().kind() == ColumnType.Kind.TEXT)
            .filter(i -> !state.table.keepsEmptyText(fields[i]))
            .toArray();
    JavaRDD<InternalRow> rows =
        changes.mapPartitions(
            own -> {
              RowConversion conversion = new RowConversion(columns, from, to);
              return Iterators.map(
                  own,
                  change -> {
                    InternalRow row = change.inserted;
                    if (row == null) {
                      deleted.add(Objects.requireNonNull(change.deleted).address);
                      return null;
                    }
                    for (int i : required) {
                      requireValue(row, i, columns.get(i), name);
                    }
                    for (int i : nonEmpty) {
                      requireText(row, i, columns.get(i), name);
                    }
                    return conversion.apply(row);
                  });
            });
    return Frames.of(SparkSession.active(), rows, to);
  }

  private static void requireValue(InternalRow row, int place, Column column, TableName table) {
    if (row.isNullAt(place)) {
      throw Refusal.of(
          ErrorCode.MERGE_CONSTRAINT,
          "The column " + column + " of " + table + " is NOT NULL. Give each row a value for it.");
    }
  }

  private static void requireText(InternalRow row, int place, Column column, TableName table) {
    UTF8String text = row.isNullAt(place) ? null : row.getUTF8String(place);
    if (text != null && (text.numBytes() == 0 || text.equals(NULL_PARTITION))) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_VALUE,
          String.format(
              "The partition column %s of %s would turn %s into NULL. Change the value.",
              column, table, Messages.quote(text.toString())));
    }
  }
}
