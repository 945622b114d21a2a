package org.hivemerge.spark.jobs;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Spark's Parquet reader looks a value up in its dictionary only when it is asked for. Row by row,
 * most such look-ups wait for memory. Column by column, the processor overlaps them.
 */
final class ParquetDictionaries {
  private ParquetDictionaries() {}

  /**
   * Puts the values into the batch's own vectors. The reader then does so for the rest of its row
   * group.
   */
  static ColumnarBatch lookedUp(ColumnarBatch batch) {
    for (int i = 0; i < batch.numCols(); i++) {
      ColumnVector column = batch.column(i);
      if (column instanceof WritableColumnVector
          && ((WritableColumnVector) column).hasDictionary()) {
        lookUp((WritableColumnVector) column, batch.numRows());
      }
    }
    return batch;
  }

  private static void lookUp(WritableColumnVector column, int rows) {
    IntConsumer putValue = putterOf(column);
    if (putValue != null) {
      IntStream.range(0, rows).filter(row -> !column.isNullAt(row)).forEach(putValue);
      column.setDictionary(null);
    }
  }

  private static @Nullable IntConsumer putterOf(WritableColumnVector column) {
    DataType type = column.dataType();
    if (type.equals(DataTypes.StringType)) {
      return row -> column.putByteArray(row, column.getBinary(row));
    }
    if (type.equals(DataTypes.DoubleType)) {
      return row -> column.putDouble(row, column.getDouble(row));
    }
    if (type.equals(DataTypes.IntegerType)
        || type.equals(DataTypes.DateType)
        || DecimalType.is32BitDecimalType(type)) {
      return row -> column.putInt(row, column.getInt(row));
    }
    boolean isLong =
        type.equals(DataTypes.LongType)
            || type.equals(DataTypes.TimestampType)
            || type.equals(DataTypes.TimestampNTZType)
            || DecimalType.is64BitDecimalType(type);
    return isLong ? row -> column.putLong(row, column.getLong(row)) : null;
  }
}
