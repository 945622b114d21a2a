package org.hivemerge.spark.values;

import java.nio.ByteBuffer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A TIMESTAMP as twelve bytes, because Spark's own type drops the nanoseconds that Hive keeps. */
public final class ExactTime {
  public static final long MICROS_PER_SECOND = 1_000_000;

  private ExactTime() {}

  public static byte[] of(long second, int nano) {
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES).putLong(second).putInt(nano).array();
  }

  static int nanoOf(long micros) {
    return (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000;
  }

  public static long second(byte[] time) {
    return ByteBuffer.wrap(time).getLong();
  }

  public static int nano(byte[] time) {
    return ByteBuffer.wrap(time).getInt(Long.BYTES);
  }

  /** The type with BINARY for each time, at any depth. */
  public static DataType within(DataType type) {
    return SparkTypes.mapLeaves(
        type, leaf -> leaf.equals(DataTypes.TimestampNTZType) ? DataTypes.BinaryType : leaf);
  }
}
