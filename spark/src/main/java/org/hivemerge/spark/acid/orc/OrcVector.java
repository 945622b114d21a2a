package org.hivemerge.spark.acid.orc;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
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
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.types.HiveTypes;
import org.hivemerge.spark.values.ExactTime;
import org.hivemerge.spark.values.SparkTypes;
import org.jspecify.annotations.Nullable;

/** Shows Spark the selected rows of one of ORC's vectors, without a copy. */
public class OrcVector extends ColumnVector {
  /** The elements of lists and maps are found by their offsets. */
  private static final Selection ALL = new Selection(0);

  private final org.apache.hadoop.hive.ql.exec.vector.ColumnVector values;
  private final Selection selection;
  private final Column column;
  private final ColumnVector[] children;
  private final int paddedLength;

  /** What a vector and those nested in it share. */
  public static final class Column {
    final String name;
    final boolean truncatesNanos;

    public Column(String name, boolean truncatesNanos) {
      this.name = name;
      this.truncatesNanos = truncatesNanos;
    }
  }

  public OrcVector(
      DataType type,
      TypeDescription stored,
      org.apache.hadoop.hive.ql.exec.vector.ColumnVector values,
      Selection selection,
      Column column) {
    super(type);
    this.values = values;
    this.selection = selection;
    this.column = column;
    this.children = childrenOf(type, stored);
    this.paddedLength =
        stored.getCategory() == TypeDescription.Category.CHAR ? stored.getMaxLength() : 0;
  }

  public static int positionOf(String field, TypeDescription struct) {
    return struct.getFieldNames().indexOf(field.toLowerCase(Locale.ROOT));
  }

  private ColumnVector[] childrenOf(DataType type, TypeDescription stored) {
    List<TypeDescription> parts = stored.getChildren();
    if (type instanceof ArrayType) {
      DataType element = ((ArrayType) type).elementType();
      return new ColumnVector[] {
        new OrcVector(element, parts.get(0), ((ListColumnVector) values).child, ALL, column)
      };
    }
    if (type instanceof MapType) {
      MapColumnVector map = (MapColumnVector) values;
      return new ColumnVector[] {
        new OrcVector(((MapType) type).keyType(), parts.get(0), map.keys, ALL, column),
        new OrcVector(((MapType) type).valueType(), parts.get(1), map.values, ALL, column)
      };
    }
    return type instanceof StructType
        ? Arrays.stream(((StructType) type).fields())
            .map(
                field ->
                    values instanceof UnionColumnVector
                        ? choiceOf(field, stored)
                        : fieldOf(field, stored))
            .toArray(ColumnVector[]::new)
        : new ColumnVector[0];
  }

  private ColumnVector fieldOf(StructField field, TypeDescription struct) {
    int position = positionOf(field.name(), struct);
    return new OrcVector(
        field.dataType(),
        struct.getChildren().get(position),
        ((StructColumnVector) values).fields[position],
        selection,
        column);
  }

  private ColumnVector choiceOf(StructField field, TypeDescription type) {
    UnionColumnVector union = (UnionColumnVector) values;
    if (field.name().equals(SparkTypes.UNION_TAG)) {
      return new OrcVector(field.dataType(), type, union, selection, column) {
        @Override
        public int getInt(int row) {
          return union.tags[OrcVector.this.at(row)];
        }
      };
    }
    int tag = Integer.parseInt(field.name().replaceAll("\\D", ""));
    return new OrcVector(
        field.dataType(), type.getChildren().get(tag), union.fields[tag], selection, column) {
      @Override
      public boolean isNullAt(int row) {
        return union.tags[OrcVector.this.at(row)] != tag || super.isNullAt(row);
      }

      @Override
      public boolean hasNull() {
        return true;
      }
    };
  }

  private int at(int row) {
    return values.isRepeating ? 0 : selection.position(row);
  }

  @Override
  public boolean isNullAt(int row) {
    return !values.noNulls && values.isNull[at(row)];
  }

  @Override
  public boolean hasNull() {
    return !values.noNulls;
  }

  @Override
  public int numNulls() {
    int nulls = 0;
    for (int row = 0; row < selection.size(); row++) {
      nulls += isNullAt(row) ? 1 : 0;
    }
    return nulls;
  }

  @Override
  public boolean getBoolean(int row) {
    return number(row) != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) number(row);
  }

  @Override
  public short getShort(int row) {
    return (short) number(row);
  }

  @Override
  public int getInt(int row) {
    return (int) number(row);
  }

  @Override
  public long getLong(int row) {
    return values instanceof LongColumnVector ? number(row) : micros(at(row));
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return ((DoubleColumnVector) values).vector[at(row)];
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return values instanceof Decimal64ColumnVector
        ? Decimal.createUnsafe(number(row), precision, scale)
        : Decimal.apply(
            ((DecimalColumnVector) values).vector[at(row)].getHiveDecimal().bigDecimalValue(),
            precision,
            scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    BytesColumnVector texts = (BytesColumnVector) values;
    int at = at(row);
    UTF8String text =
        texts.length[at] == 0
            ? UTF8String.EMPTY_UTF8
            : UTF8String.fromBytes(texts.vector[at], texts.start[at], texts.length[at]);
    return paddedLength == 0 ? text : HiveTypes.padded(text, paddedLength);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int at = at(row);
    if (values instanceof TimestampColumnVector) {
      TimestampColumnVector times = (TimestampColumnVector) values;
      return ExactTime.of(Math.floorDiv(times.time[at], 1000L), times.nanos[at]);
    }
    BytesColumnVector bytes = (BytesColumnVector) values;
    return bytes.length[at] == 0
        ? new byte[0]
        : Arrays.copyOfRange(bytes.vector[at], bytes.start[at], bytes.start[at] + bytes.length[at]);
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    if (isNullAt(row)) {
      return null;
    }
    MultiValuedColumnVector list = (MultiValuedColumnVector) values;
    return new ColumnarArray(children[0], (int) list.offsets[at(row)], (int) list.lengths[at(row)]);
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    if (isNullAt(row)) {
      return null;
    }
    MultiValuedColumnVector map = (MultiValuedColumnVector) values;
    return new ColumnarMap(
        children[0], children[1], (int) map.offsets[at(row)], (int) map.lengths[at(row)]);
  }

  @Override
  public ColumnVector getChild(int position) {
    return children[position];
  }

  @Override
  public void close() {}

  private long number(int row) {
    return ((LongColumnVector) values).vector[at(row)];
  }

  private long micros(int at) {
    TimestampColumnVector times = (TimestampColumnVector) values;
    long second = Math.floorDiv(times.time[at], 1000L);
    int nanos = times.nanos[at];
    if (nanos % 1000 != 0 && !column.truncatesNanos) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_VALUE,
          "The column "
              + column.name
              + " holds "
              + LocalDateTime.ofEpochSecond(second, nanos, ZoneOffset.UTC)
              + ", and Spark keeps only microseconds. Set the option nanos to truncate to drop the"
              + " last digits.");
    }
    return second * ExactTime.MICROS_PER_SECOND + nanos / 1000;
  }
}
