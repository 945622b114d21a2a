package org.hivemerge.spark.acid.orc;

import java.util.List;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.spark.acid.types.ValueLimits;
import org.hivemerge.spark.values.ExactTime;

/** Copies one column's values from Spark's rows into one of ORC's vectors. */
final class ValueWriter {
  private final TypeDescription type;
  private final ColumnVector vector;
  private final String column;
  private final boolean hasExactTimes;
  private final ValueWriter[] children;

  ValueWriter(TypeDescription type, ColumnVector vector, String column, boolean hasExactTimes) {
    this.hasExactTimes = hasExactTimes;
    this.type = type;
    this.vector = vector;
    this.column = column;
    ColumnVector[] parts = partsOf(vector);
    List<TypeDescription> partTypes = type.getChildren();
    children = new ValueWriter[parts.length];
    for (int i = 0; i < parts.length; i++) {
      children[i] = new ValueWriter(partTypes.get(i), parts[i], column, hasExactTimes);
    }
    if (vector instanceof DateColumnVector) {
      ((DateColumnVector) vector).setUsingProlepticCalendar(true);
    } else if (vector instanceof TimestampColumnVector) {
      ((TimestampColumnVector) vector).setUsingProlepticCalendar(true).setIsUTC(true);
    }
  }

  /** Returns about how many bytes the value takes beyond a fixed width. */
  int write(int at, SpecializedGetters row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      vector.noNulls = false;
      vector.isNull[at] = true;
      return 0;
    }
    switch (type.getCategory()) {
      case CHAR:
      case VARCHAR:
        ValueLimits.checkLength(row.getUTF8String(ordinal), type.getMaxLength(), column);
        return writeText(at, row.getUTF8String(ordinal));
      case STRING:
        return writeText(at, row.getUTF8String(ordinal));
      case BINARY:
        return writeText(at, UTF8String.fromBytes(row.getBinary(ordinal)));
      case LIST:
        return writeAll(at, row.getArray(ordinal));
      case MAP:
        MapData map = row.getMap(ordinal);
        return writeAll(at, map.keyArray(), map.valueArray());
      case STRUCT:
        return writeFields(at, row.getStruct(ordinal, children.length));
      case UNION:
        return writeChoice(at, row.getStruct(ordinal, children.length + 1));
      default:
        writeFixed(at, row, ordinal);
        return 0;
    }
  }

  private void writeFixed(int at, SpecializedGetters row, int ordinal) {
    switch (type.getCategory()) {
      case FLOAT:
        ((DoubleColumnVector) vector).vector[at] = row.getFloat(ordinal);
        break;
      case DOUBLE:
        ((DoubleColumnVector) vector).vector[at] = row.getDouble(ordinal);
        break;
      case DECIMAL:
        writeDecimal(at, row.getDecimal(ordinal, type.getPrecision(), type.getScale()));
        break;
      case TIMESTAMP:
        writeTime(at, row, ordinal);
        break;
      default:
        ((LongColumnVector) vector).vector[at] = number(row, ordinal);
    }
  }

  private long number(SpecializedGetters row, int ordinal) {
    switch (type.getCategory()) {
      case BOOLEAN:
        return row.getBoolean(ordinal) ? 1 : 0;
      case BYTE:
        return row.getByte(ordinal);
      case SHORT:
        return row.getShort(ordinal);
      case DATE:
        ValueLimits.checkDay(row.getInt(ordinal), column);
        return row.getInt(ordinal);
      case INT:
        return row.getInt(ordinal);
      default:
        return row.getLong(ordinal);
    }
  }

  private void writeDecimal(int at, Decimal value) {
    if (vector instanceof Decimal64ColumnVector) {
      ((Decimal64ColumnVector) vector).vector[at] =
          value.scale() == type.getScale()
              ? value.toUnscaledLong()
              : value.toJavaBigDecimal().movePointRight(type.getScale()).longValueExact();
    } else {
      ((DecimalColumnVector) vector).vector[at].set(HiveDecimal.create(value.toJavaBigDecimal()));
    }
  }

  private void writeTime(int at, SpecializedGetters row, int ordinal) {
    long micros;
    int lastDigits = 0;
    if (hasExactTimes) {
      byte[] time = row.getBinary(ordinal);
      micros = ExactTime.second(time) * ExactTime.MICROS_PER_SECOND + ExactTime.nano(time) / 1000;
      lastDigits = ExactTime.nano(time) % 1000;
    } else {
      micros = row.getLong(ordinal);
    }
    ValueLimits.checkTime(micros, column);
    TimestampColumnVector times = (TimestampColumnVector) vector;
    times.time[at] = Math.floorDiv(micros, 1000L);
    times.nanos[at] = (int) Math.floorMod(micros, ExactTime.MICROS_PER_SECOND) * 1000 + lastDigits;
  }

  private int writeText(int at, UTF8String text) {
    BytesColumnVector texts = (BytesColumnVector) vector;
    int length = text.numBytes();
    texts.ensureValPreallocated(length);
    text.writeToMemory(
        texts.getValPreallocatedBytes(),
        (long) Platform.BYTE_ARRAY_OFFSET + texts.getValPreallocatedStart());
    texts.setValPreallocated(at, length);
    return length;
  }

  /** Takes a list's elements, or a map's keys and values. */
  private int writeAll(int at, ArrayData... parts) {
    MultiValuedColumnVector lists = (MultiValuedColumnVector) vector;
    int first = lists.childCount;
    int count = parts[0].numElements();
    lists.offsets[at] = first;
    lists.lengths[at] = count;
    lists.childCount += count;
    int bytes = count * Long.BYTES;
    for (int part = 0; part < parts.length; part++) {
      ColumnVector elements = children[part].vector;
      if (elements.isNull.length < lists.childCount) {
        elements.ensureSize(2 * lists.childCount, true);
      }
      for (int i = 0; i < count; i++) {
        bytes += children[part].write(first + i, parts[part], i);
      }
    }
    return bytes;
  }

  private int writeFields(int at, InternalRow struct) {
    int bytes = 0;
    for (int i = 0; i < children.length; i++) {
      bytes += children[i].write(at, struct, i);
    }
    return bytes;
  }

  private int writeChoice(int at, InternalRow union) {
    int tag = union.isNullAt(0) ? -1 : union.getInt(0);
    boolean fits = tag >= 0 && tag < children.length;
    for (int other = 0; other < children.length; other++) {
      fits &= other == tag || union.isNullAt(other + 1);
    }
    if (!fits) {
      throw ValueLimits.lossy(
          column, "tag " + tag, "In a union, the tag must name the only field that has a value.");
    }
    ((UnionColumnVector) vector).tags[at] = tag;
    return children[tag].write(at, union, tag + 1);
  }

  private static ColumnVector[] partsOf(ColumnVector vector) {
    if (vector instanceof ListColumnVector) {
      return new ColumnVector[] {((ListColumnVector) vector).child};
    }
    if (vector instanceof MapColumnVector) {
      return new ColumnVector[] {
        ((MapColumnVector) vector).keys, ((MapColumnVector) vector).values
      };
    }
    if (vector instanceof UnionColumnVector) {
      return ((UnionColumnVector) vector).fields;
    }
    return vector instanceof StructColumnVector
        ? ((StructColumnVector) vector).fields
        : new ColumnVector[0];
  }
}
