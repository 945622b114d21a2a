package org.hivemerge.udf.values;

import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpressionWriter;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpressionWriterFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.VarcharTypeInfo;
import org.hivemerge.core.hash.RowEncoder;

/**
 * Hands the values of one column vector to the row encoder, as {@link ValueHasher} would get them
 * from Hive. Common types need no object. The others, and values that Hive would alter, go Hive's
 * way.
 */
public final class VectorHasher {
  private final int column;
  private final TypeInfo type;
  private final PrimitiveCategory category;
  private final VectorExpressionWriter toObject;
  private final ValueHasher ofObject;
  private ColumnVector vector = new LongColumnVector(0);

  public VectorHasher(int column, TypeInfo type) throws HiveException {
    this.column = column;
    this.type = type;
    category =
        type instanceof PrimitiveTypeInfo
            ? ((PrimitiveTypeInfo) type).getPrimitiveCategory()
            : PrimitiveCategory.UNKNOWN;
    toObject =
        VectorExpressionWriterFactory.genVectorExpressionWritable(
            TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type));
    ofObject = new ValueHasher(toObject.getObjectInspector());
  }

  public void startBatch(VectorizedRowBatch batch) {
    vector = batch.cols[column];
  }

  public void write(int row, RowEncoder encoder) throws HiveException {
    int index = vector.isRepeating ? 0 : row;
    if (!vector.noNulls && vector.isNull[index]) {
      encoder.putNull();
    } else if (!writeDirectly(index, encoder)) {
      ofObject.write(toObject.writeValue(vector, row), encoder);
    }
  }

  private boolean writeDirectly(int index, RowEncoder encoder) {
    switch (category) {
      case BOOLEAN:
        encoder.putBoolean(number(index) != 0);
        return true;
      case BYTE:
        encoder.putInteger((byte) number(index));
        return true;
      case SHORT:
        encoder.putInteger((short) number(index));
        return true;
      case INT:
        int narrowed = (int) number(index);
        encoder.putInteger(narrowed);
        return true;
      case LONG:
        encoder.putInteger(number(index));
        return true;
      case DATE:
        encoder.putDate((int) number(index));
        return true;
      case FLOAT:
        encoder.putFloating((float) ((DoubleColumnVector) vector).vector[index]);
        return true;
      case DOUBLE:
        encoder.putFloating(((DoubleColumnVector) vector).vector[index]);
        return true;
      case TIMESTAMP:
        TimestampColumnVector times = (TimestampColumnVector) vector;
        encoder.putTimestamp(Math.floorDiv(times.time[index], 1000L), times.nanos[index]);
        return true;
      case STRING:
      case VARCHAR:
        return writeText((BytesColumnVector) vector, index, encoder);
      case DECIMAL:
        return vector instanceof Decimal64ColumnVector
            && writeDecimal((Decimal64ColumnVector) vector, index, encoder);
      default:
        return false;
    }
  }

  private long number(int index) {
    return ((LongColumnVector) vector).vector[index];
  }

  private boolean writeText(BytesColumnVector texts, int index, RowEncoder encoder) {
    byte[] bytes = texts.vector[index];
    int start = texts.start[index];
    int length = texts.length[index];
    // Hive cuts a VARCHAR to its length, and replaces invalid UTF-8 in it.
    if (bytes == null
        || (category == PrimitiveCategory.VARCHAR
            && (length > ((VarcharTypeInfo) type).getLength() || !isAscii(bytes, start, length)))) {
      return false;
    }
    encoder.putText(bytes, start, length);
    return true;
  }

  private boolean writeDecimal(Decimal64ColumnVector decimals, int index, RowEncoder encoder) {
    DecimalTypeInfo declared = (DecimalTypeInfo) type;
    long unscaled = decimals.vector[index];
    boolean fits =
        decimals.scale == declared.scale()
            && decimals.precision == declared.precision()
            && Math.abs(unscaled) <= HiveDecimalWritable.getDecimal64AbsMax(decimals.precision);
    if (fits) {
      encoder.putDecimal(unscaled, decimals.scale);
    }
    return fits;
  }

  private static boolean isAscii(byte[] bytes, int start, int length) {
    int all = 0;
    for (int i = start; i < start + length; i++) {
      all |= bytes[i];
    }
    return all >= 0;
  }
}
