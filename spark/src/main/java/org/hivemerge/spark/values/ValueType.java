package org.hivemerge.spark.values;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DataType;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * One of Hive's types, whose values come in one of Spark's. It gives a value the row hash, the cell
 * and the JSON that it has in Hive.
 */
public abstract class ValueType {
  final DataType sparkType;

  ValueType(DataType sparkType) {
    this.sparkType = sparkType;
  }

  /**
   * The type in which a merge holds a table's column. Only a partition's time has no nanoseconds.
   */
  public static ValueType of(Column column) {
    DataType plain = SparkTypes.valueTypeOf(column);
    return of(column, column.isPartition() ? plain : ExactTime.within(plain), ZoneOffset.UTC);
  }

  /** Takes the zone whose wall-clock time stands for an instant. */
  public static ValueType of(Column column, DataType sparkType, ZoneId zone) {
    boolean isVoid = column.type().kind() == ColumnType.Kind.VOID;
    return of(
        isVoid ? TypeDescription.createString() : SparkTypes.orcTypeOf(column), sparkType, zone);
  }

  static ValueType of(TypeDescription type, DataType sparkType, ZoneId zone) {
    return type.getCategory().isPrimitive()
        ? new PlainType(type, sparkType, zone)
        : new NestedType(type, sparkType, zone);
  }

  public DataType sparkType() {
    return sparkType;
  }

  /** A value as Spark's rows hold it. It may share their memory. */
  public @Nullable Object get(SpecializedGetters row, int ordinal) {
    return row.isNullAt(ordinal) ? null : getPresent(row, ordinal);
  }

  abstract Object getPresent(SpecializedGetters row, int ordinal);

  public void hash(SpecializedGetters row, int ordinal, RowEncoder encoder) {
    if (row.isNullAt(ordinal)) {
      encoder.putNull();
    } else {
      hashPresent(row, ordinal, encoder);
    }
  }

  abstract void hashPresent(SpecializedGetters row, int ordinal, RowEncoder encoder);

  /** One of {@link Cells}. */
  public String cell(@Nullable Object value) {
    return Cells.holding(value == null ? null : cellText(value));
  }

  abstract String cellText(Object value);

  /** Takes what a cell holds. */
  public @Nullable Object ofCell(@Nullable String text) {
    return text == null ? null : ofCellText(text);
  }

  abstract @Nullable Object ofCellText(String text);

  public String json(@Nullable Object value) {
    return value == null ? "null" : jsonOfPresent(value);
  }

  abstract String jsonOfPresent(Object value);

  /** As a diff shows it. Equal values give equal texts. */
  public abstract String shown(Object value);

  /** The JSON in which each map has its entries in order. */
  String sortedJson(@Nullable Object value) {
    return json(value);
  }

  /**
   * Takes a value of the same type of Hive's in another of Spark's, and shows each plain part of it
   * that a store may change.
   */
  public abstract @Nullable Object adopt(Object value, ValueType from, Consumer<Object> onPart);
}
