package org.hivemerge.spark.lake;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.schema.Column;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** Takes rows from one set of Spark's types to another, which differ in how they hold times. */
final class RowConversion {
  private final StructField[] from;
  private final @Nullable ValueType[] given;
  private final @Nullable ValueType[] wanted;
  private final boolean changesValues;

  RowConversion(List<Column> columns, StructType from, StructType to) {
    this.from = from.fields();
    given = new ValueType[columns.size()];
    wanted = new ValueType[columns.size()];
    for (int i = 0; i < given.length; i++) {
      DataType source = this.from[i].dataType();
      DataType target = to.fields()[i].dataType();
      if (columns.get(i).type().holdsTimes() && !source.sameType(target)) {
        given[i] = ValueType.of(columns.get(i), source, ZoneOffset.UTC);
        wanted[i] = ValueType.of(columns.get(i), target, ZoneOffset.UTC);
      }
    }
    changesValues = Stream.of(given).anyMatch(Objects::nonNull);
  }

  /** The result may share the row's memory. */
  InternalRow apply(InternalRow row) {
    if (!changesValues) {
      return row;
    }
    GenericInternalRow converted = new GenericInternalRow(given.length);
    for (int i = 0; i < given.length; i++) {
      Object value = row.isNullAt(i) ? null : row.get(i, from[i].dataType());
      ValueType source = given[i];
      converted.update(
          i,
          value == null || source == null
              ? value
              : Objects.requireNonNull(wanted[i]).adopt(value, source, part -> {}));
    }
    return converted;
  }
}
