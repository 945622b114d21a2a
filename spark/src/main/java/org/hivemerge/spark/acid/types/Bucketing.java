package org.hivemerge.spark.acid.types;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.acid.BucketHash;
import org.hivemerge.core.acid.RowId;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** Finds the bucket of one of Spark's rows. */
public final class Bucketing {
  private final BucketHash hash;
  private final int[] ordinals;
  private final DataType[] types;

  /** Takes what {@link #describe} gives, and where the row holds the bucket columns. */
  public Bucketing(String description, int[] ordinals, DataType[] types) {
    String[] parts = description.split(";", -1);
    List<ColumnType> hiveTypes =
        Arrays.stream(parts).skip(2).map(ColumnType::parse).collect(Collectors.toList());
    this.hash = new BucketHash(hiveTypes, Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    this.ordinals = ordinals;
    this.types = types;
  }

  /** For rows that have the table's columns in the table's order. */
  public static Bucketing of(HiveTable table) {
    List<HiveColumn> columns = columnsOf(table);
    return new Bucketing(
        describe(table),
        columns.stream().mapToInt(table.dataColumns()::indexOf).toArray(),
        columns.stream()
            .map(column -> SparkTypes.valueTypeOf(column.plain()))
            .toArray(DataType[]::new));
  }

  public static void requireSupported(HiveTable table) {
    if (table.buckets() > RowId.MOST_BUCKETS_OR_STATEMENTS
        || !columnsOf(table).stream().map(HiveColumn::type).allMatch(BucketHash::supports)) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "Spark cannot find Hive's buckets in "
              + table
              + ". It needs at most 4096 buckets, by numbers, text, booleans or dates."
              + " Write the table with Hive.");
    }
  }

  /** All that the hash depends on, as a text that can be a function's argument. */
  public static String describe(HiveTable table) {
    return table.buckets()
        + ";"
        + table.bucketingVersion()
        + columnsOf(table).stream()
            .map(column -> ";" + column.type())
            .collect(Collectors.joining());
  }

  public int bucketOf(InternalRow row) {
    @Nullable Object[] values = new Object[ordinals.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.isNullAt(ordinals[i]) ? null : plain(row.get(ordinals[i], types[i]));
    }
    return hash.bucketOf(values);
  }

  private static Object plain(Object value) {
    if (value instanceof UTF8String) {
      return ((UTF8String) value).getBytes();
    }
    return value instanceof Decimal ? ((Decimal) value).toJavaBigDecimal() : value;
  }

  private static List<HiveColumn> columnsOf(HiveTable table) {
    return table.bucketColumns().stream()
        .flatMap(name -> table.dataColumns().stream().filter(column -> column.name().equals(name)))
        .collect(Collectors.toList());
  }
}
