package org.hivemerge.spark.acid.types;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Turns a partition's name into its columns' values, and back. */
public final class PartitionValues {
  private final List<HiveColumn> columns;
  private final StructType schema;
  private final List<Expression> parsers = new ArrayList<>();
  private final List<Expression> printers = new ArrayList<>();

  public PartitionValues(HiveTable table) {
    columns = table.partitionColumns();

    for (int i = 0; i < columns.size(); i++) {
      DataType type = SparkTypes.valueTypeOf(columns.get(i).plain());

      parsers.add(cast(0, DataTypes.StringType, type));
      printers.add(cast(i, type, DataTypes.StringType));
    }
    // With the lengths of texts as metadata, by which Spark pads a PARTITION clause's CHAR.
    schema = HiveTypes.valuesOf(columns);
  }

  public StructType schema() {
    return schema;
  }

  public InternalRow parse(String name) {
    List<String> texts = PartitionName.values(name);
    GenericInternalRow values = new GenericInternalRow(texts.size());
    for (int i = 0; i < texts.size(); i++) {
      values.update(i, parse(i, texts.get(i)));
    }
    return values;
  }

  public String nameOf(InternalRow values) {
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      texts.add(values.isNullAt(i) ? PartitionName.DEFAULT : print(i, values));
    }
    return PartitionName.of(columns, texts);
  }

  private @Nullable Object parse(int column, String text) {
    if (text.equals(PartitionName.DEFAULT)) {
      return null;
    }
    ColumnType type = columns.get(column).type();
    if (type.isPadded()) {
      return HiveTypes.padded(UTF8String.fromString(text), type.size());
    }
    try {
      return parsers
          .get(column)
          .eval(new GenericInternalRow(new Object[] {UTF8String.fromString(text)}));
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      // Hive reads a name that does not fit the type as NULL, and so does Spark outside ANSI mode.
      return null;
    }
  }

  private String print(int i, InternalRow values) {
    String column = columns.get(i).name();
    ColumnType type = columns.get(i).type();
    String text = printers.get(i).eval(values).toString();
    if (text.isEmpty() || text.equals(PartitionName.DEFAULT)) {
      throw ValueLimits.lossy(column, text, "Hive would take it as the partition for NULL.");
    }
    if (text.indexOf('\0') >= 0 || type.kind() == ColumnType.Kind.BINARY) {
      throw ValueLimits.lossy(column, text, "A partition's name must be plain text.");
    }
    if (type.kind() == ColumnType.Kind.TEXT) {
      ValueLimits.checkLength(values.getUTF8String(i), type.size(), column);
      return type.isPadded()
          ? HiveTypes.padded(values.getUTF8String(i), type.size()).toString()
          : text;
    } else if (type.kind() == ColumnType.Kind.DECIMAL) {
      // Hive names the partition 7.5, and can delete no row from one named 7.50.
      return new BigDecimal(text).stripTrailingZeros().toPlainString();
    } else if (type.kind() == ColumnType.Kind.DATE) {
      ValueLimits.checkDay(values.getInt(i), column);
    } else if (type.kind() == ColumnType.Kind.TIMESTAMP) {
      ValueLimits.checkTime(values.getLong(i), column);
    }
    return text;
  }

  private static Expression cast(int ordinal, DataType from, DataType to) {
    return new Cast(new BoundReference(ordinal, from, true), to, Option.apply("UTC"));
  }
}
