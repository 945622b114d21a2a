package org.hivemerge.spark.values;

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.schema.StoredTimes;
import org.jspecify.annotations.Nullable;

/**
 * A few values of one column of a reader's batch. Row by row, most values would wait for memory,
 * above all those in a dictionary. In a short loop, the processor overlaps the waits.
 */
public final class VectorColumn {
  /** So many rows of a wide table stay in the processor's nearest caches. */
  public static final int MOST_ROWS = 32;

  /** How the values are held. */
  private enum Form {
    INT,
    LONG,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TEXT,
    OTHER
  }

  private final ValueType type;
  private final Form form;
  private final int precision;
  private final int scale;
  private final boolean[] isNull = new boolean[MOST_ROWS];
  private final long[] numbers = new long[MOST_ROWS];
  private final Object[] objects = new Object[MOST_ROWS];
  private final GenericInternalRow others = new GenericInternalRow(objects);

  /** Takes the type of a source's column, whose times are in microseconds. */
  public VectorColumn(ValueType type) {
    this.type = type;
    form = formOf(type.sparkType);
    precision = form == Form.DECIMAL ? ((DecimalType) type.sparkType).precision() : 0;
    scale = form == Form.DECIMAL ? ((DecimalType) type.sparkType).scale() : 0;
  }

  /** Reads the values of these rows. They may share the vector's memory. */
  public void load(ColumnVector vector, int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      isNull[i] = vector.isNullAt(row);
      if (isNull[i]) {
        continue;
      }
      switch (form) {
        case INT:
        case DATE:
          numbers[i] = vector.getInt(row);
          break;
        case LONG:
        case TIME:
          numbers[i] = vector.getLong(row);
          break;
        case DOUBLE:
          numbers[i] = Double.doubleToRawLongBits(vector.getDouble(row));
          break;
        case DECIMAL:
          numbers[i] = vector.getDecimal(row, precision, scale).toUnscaledLong();
          break;
        case TEXT:
          objects[i] = vector.getUTF8String(row);
          break;
        case OTHER:
          objects[i] = type.getPresent(new ColumnarArray(vector, row, 1), 0);
      }
    }
  }

  /** One of the loaded values, as Spark's rows hold it. */
  public @Nullable Object get(int i) {
    if (isNull[i]) {
      return null;
    }
    switch (form) {
      case INT:
      case DATE:
        return (int) numbers[i];
      case LONG:
      case TIME:
        return numbers[i];
      case DOUBLE:
        return Double.longBitsToDouble(numbers[i]);
      case DECIMAL:
        return Decimal.createUnsafe(numbers[i], precision, scale);
      default:
        return objects[i];
    }
  }

  /** Returns false for a date or a time that some store would change. */
  public boolean hash(int i, RowEncoder encoder) {
    if (isNull[i]) {
      encoder.putNull();
      return true;
    }
    switch (form) {
      case INT:
      case LONG:
        encoder.putInteger(numbers[i]);
        return true;
      case DOUBLE:
        encoder.putFloating(Double.longBitsToDouble(numbers[i]));
        return true;
      case DECIMAL:
        encoder.putDecimal(numbers[i], scale);
        return true;
      case DATE:
        encoder.putDate((int) numbers[i]);
        return StoredTimes.allKeepDay(numbers[i]);
      case TIME:
        long second = ((PlainType) type).secondOf(numbers[i]);
        encoder.putTimestamp(second, ExactTime.nanoOf(numbers[i]));
        return StoredTimes.allKeepSecond(second);
      case TEXT:
        ((PlainType) type).hashText((UTF8String) objects[i], encoder);
        return true;
      default:
        type.hashPresent(others, i, encoder);
        return true;
    }
  }

  private static Form formOf(DataType type) {
    if (type instanceof DecimalType) {
      return ((DecimalType) type).precision() <= Decimal.MAX_LONG_DIGITS()
          ? Form.DECIMAL
          : Form.OTHER;
    }
    switch (type.typeName()) {
      case "integer":
        return Form.INT;
      case "long":
        return Form.LONG;
      case "double":
        return Form.DOUBLE;
      case "date":
        return Form.DATE;
      case "timestamp":
      case "timestamp_ntz":
        return Form.TIME;
      case "string":
        return Form.TEXT;
      default:
        return Form.OTHER;
    }
  }
}
