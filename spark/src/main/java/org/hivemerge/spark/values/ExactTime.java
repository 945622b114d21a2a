package org.hivemerge.spark.values;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A TIMESTAMP as twelve bytes, because Spark's own type drops the nanoseconds that Hive keeps. */
public final class ExactTime {
  public static final long MICROS_PER_SECOND = 1_000_000;

  private ExactTime() {}

  public static byte[] of(long second, int nano) {
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES).putLong(second).putInt(nano).array();
  }

  public static long second(byte[] time) {
    return ByteBuffer.wrap(time).getLong();
  }

  public static int nano(byte[] time) {
    return ByteBuffer.wrap(time).getInt(Long.BYTES);
  }

  /** The type with BINARY for each time, at any depth. */
  public static DataType within(DataType type) {
    if (type instanceof ArrayType) {
      return DataTypes.createArrayType(within(((ArrayType) type).elementType()));
    }
    if (type instanceof MapType) {
      return DataTypes.createMapType(
          within(((MapType) type).keyType()), within(((MapType) type).valueType()));
    }
    if (type instanceof StructType) {
      return DataTypes.createStructType(
          Arrays.stream(((StructType) type).fields())
              .map(
                  field ->
                      DataTypes.createStructField(field.name(), within(field.dataType()), true))
              .toArray(StructField[]::new));
    }
    return type.equals(DataTypes.TimestampNTZType) ? DataTypes.BinaryType : type;
  }
}
