package org.hivemerge.spark.acid.types;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.values.SparkTypes;
import scala.Option;

/**
 * Brings a write's rows into the table's order and types, by name. Spark does so for a batch, but
 * not for a stream, nor for a new table whose partition columns Hive moves to the end.
 */
public final class Alignment implements Serializable {
  private static final long serialVersionUID = 1L;

  private final ArrayList<Expression> values = new ArrayList<>();
  private boolean isNeeded;

  public Alignment(StructType given, HiveTable table) {
    List<String> names =
        Arrays.stream(given.fieldNames())
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toList());
    List<HiveColumn> columns = table.columns();
    List<String> wanted = columns.stream().map(HiveColumn::name).collect(Collectors.toList());
    if (names.size() != wanted.size() || !names.containsAll(wanted)) {
      List<String> missing = new ArrayList<>(wanted);
      missing.removeAll(names);
      List<String> extra = new ArrayList<>(names);
      wanted.forEach(extra::remove);
      throw mismatch(
          table,
          missing.isEmpty()
              ? "It has no place for " + Messages.list(extra) + ". Select only its columns."
              : "They lack " + Messages.list(missing) + ". Select all of its columns.");
    }
    isNeeded = !names.equals(wanted);
    for (HiveColumn column : columns) {
      int ordinal = names.indexOf(column.name());
      DataType type = given.fields()[ordinal].dataType();
      values.add(
          valueOf(ordinal, CharVarcharUtils.replaceCharVarcharWithString(type), column, table));
    }
  }

  public InternalRow apply(InternalRow row) {
    if (!isNeeded) {
      return row;
    }
    Object[] aligned = new Object[values.size()];
    for (int i = 0; i < aligned.length; i++) {
      aligned[i] = values.get(i).eval(row);
    }
    return new GenericInternalRow(aligned);
  }

  private Expression valueOf(int ordinal, DataType from, HiveColumn column, HiveTable table) {
    DataType to = SparkTypes.valueTypeOf(column.plain());
    Expression value = new BoundReference(ordinal, from, true);
    if (from.catalogString().equalsIgnoreCase(to.catalogString())) {
      return value;
    }
    if (!keepsEveryValue(from, to)) {
      throw mismatch(
          table, "The column " + column + " is given as " + from.catalogString() + ". Cast it.");
    }
    isNeeded = true;
    return new Cast(value, to, Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  private static boolean keepsEveryValue(DataType from, DataType to) {
    return from.equals(DataTypes.NullType)
        || (isExact(from) && isExact(to) && Cast.canUpCast(from, to))
        || (from.equals(DataTypes.FloatType) && to.equals(DataTypes.DoubleType))
        || (from.equals(DataTypes.TimestampType) && to.equals(DataTypes.TimestampNTZType));
  }

  private static boolean isExact(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }

  private static Refusal mismatch(HiveTable table, String problem) {
    return Refusal.of(
        ErrorCode.MERGE_SCHEMA_MISMATCH, "The rows do not fit " + table + ". " + problem);
  }
}
