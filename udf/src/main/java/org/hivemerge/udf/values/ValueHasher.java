package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ByteObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.FloatObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveCharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveIntervalDayTimeObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveIntervalYearMonthObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveVarcharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ShortObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampLocalTZObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampObjectInspector;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.hash.RowEncoder;
import org.jspecify.annotations.Nullable;

/** Hands the values of one Hive type to the row encoder. */
public final class ValueHasher {
  private static final int DIGITS_IN_A_LONG = 18;

  public interface NotNull {
    void write(Object value, RowEncoder row);
  }

  private final NotNull writer;
  private final @Nullable Object constant;

  public ValueHasher(ObjectInspector type) {
    writer = notNull(type);
    constant = SparkValues.unroundedConstant(type);
  }

  public void write(@Nullable Object value, RowEncoder row) {
    if (constant != null) {
      writer.write(constant, row);
    } else if (value == null) {
      row.putNull();
    } else {
      writer.write(value, row);
    }
  }

  private static NotNull notNull(ObjectInspector type) {
    switch (type.getCategory()) {
      case PRIMITIVE:
        return primitive((PrimitiveObjectInspector) type);
      case LIST:
        return array((ListObjectInspector) type);
      case MAP:
        return map((MapObjectInspector) type);
      case STRUCT:
        return struct((StructObjectInspector) type);
      case UNION:
        return union((UnionObjectInspector) type);
    }
    throw unknown(type);
  }

  private static NotNull primitive(PrimitiveObjectInspector type) {
    NotNull inSpark = SparkValues.writerOf(type);
    if (inSpark != null) {
      return inSpark;
    }
    switch (type.getPrimitiveCategory()) {
      case VOID:
        return (value, row) -> row.putNull();
      case BOOLEAN:
        return (value, row) -> row.putBoolean(((BooleanObjectInspector) type).get(value));
      case BYTE:
        return (value, row) -> row.putInteger(((ByteObjectInspector) type).get(value));
      case SHORT:
        return (value, row) -> row.putInteger(((ShortObjectInspector) type).get(value));
      case INT:
        return (value, row) -> row.putInteger(((IntObjectInspector) type).get(value));
      case LONG:
        return (value, row) -> row.putInteger(((LongObjectInspector) type).get(value));
      case FLOAT:
        return (value, row) -> row.putFloating(((FloatObjectInspector) type).get(value));
      case DOUBLE:
        return (value, row) -> row.putFloating(((DoubleObjectInspector) type).get(value));
      case DECIMAL:
        return (value, row) ->
            putDecimal(((HiveDecimalObjectInspector) type).getPrimitiveWritableObject(value), row);
      case STRING:
        return (value, row) ->
            putText(((StringObjectInspector) type).getPrimitiveWritableObject(value), row);
      case VARCHAR:
        return (value, row) ->
            putText(
                ((HiveVarcharObjectInspector) type)
                    .getPrimitiveWritableObject(value)
                    .getTextValue(),
                row);
      case CHAR:
        return (value, row) -> {
          Text text =
              ((HiveCharObjectInspector) type).getPrimitiveWritableObject(value).getTextValue();
          row.putPaddedText(text.getBytes(), text.getLength());
        };
      case BINARY:
        return (value, row) -> {
          BytesWritable bytes = ((BinaryObjectInspector) type).getPrimitiveWritableObject(value);
          row.putBinary(bytes.getBytes(), bytes.getLength());
        };
      default:
        return time(type);
    }
  }

  private static NotNull time(PrimitiveObjectInspector type) {
    switch (type.getPrimitiveCategory()) {
      case DATE:
        return (value, row) ->
            row.putDate(((DateObjectInspector) type).getPrimitiveWritableObject(value).getDays());
      case TIMESTAMP:
        return (value, row) -> {
          Timestamp time = ((TimestampObjectInspector) type).getPrimitiveJavaObject(value);
          row.putTimestamp(time.toEpochSecond(), time.getNanos());
        };
      case TIMESTAMPLOCALTZ:
        return (value, row) -> {
          TimestampTZ time = ((TimestampLocalTZObjectInspector) type).getPrimitiveJavaObject(value);
          row.putInstant(time.getEpochSecond(), time.getNanos());
        };
      case INTERVAL_YEAR_MONTH:
        return (value, row) ->
            row.putMonths(
                ((HiveIntervalYearMonthObjectInspector) type)
                    .getPrimitiveJavaObject(value)
                    .getTotalMonths());
      case INTERVAL_DAY_TIME:
        return (value, row) -> {
          HiveIntervalDayTime interval =
              ((HiveIntervalDayTimeObjectInspector) type).getPrimitiveJavaObject(value);
          row.putDuration(interval.getTotalSeconds(), interval.getNanos());
        };
      default:
        throw unknown(type);
    }
  }

  private static void putText(Text text, RowEncoder row) {
    row.putText(text.getBytes(), text.getLength());
  }

  private static void putDecimal(@Nullable HiveDecimalWritable decimal, RowEncoder row) {
    // An inspector turns a value that overflows its type into NULL only now.
    if (decimal == null || !decimal.isSet()) {
      row.putNull();
    } else if (decimal.precision() <= DIGITS_IN_A_LONG) {
      row.putDecimal(decimal.serialize64(decimal.scale()), decimal.scale());
    } else {
      row.putDecimal(decimal.getHiveDecimal().bigDecimalValue());
    }
  }

  private static NotNull array(ListObjectInspector type) {
    ValueHasher element = new ValueHasher(type.getListElementObjectInspector());
    return (value, row) -> {
      List<?> elements = type.getList(value);
      if (elements == null) {
        row.putNull();
      } else {
        row.putArray(elements.size(), i -> element.write(elements.get(i), row));
      }
    };
  }

  private static NotNull map(MapObjectInspector type) {
    ValueHasher key = new ValueHasher(type.getMapKeyObjectInspector());
    ValueHasher mapped = new ValueHasher(type.getMapValueObjectInspector());
    return (value, row) -> {
      Map<?, ?> map = type.getMap(value);
      if (map == null) {
        row.putNull();
        return;
      }
      List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
      row.putMap(
          entries.size(),
          i -> {
            key.write(entries.get(i).getKey(), row);
            mapped.write(entries.get(i).getValue(), row);
          });
    };
  }

  private static NotNull struct(StructObjectInspector type) {
    List<? extends StructField> fields = type.getAllStructFieldRefs();
    ValueHasher[] writers =
        fields.stream()
            .map(field -> new ValueHasher(field.getFieldObjectInspector()))
            .toArray(ValueHasher[]::new);
    return (value, row) ->
        row.putStruct(
            writers.length,
            i -> writers[i].write(type.getStructFieldData(value, fields.get(i)), row));
  }

  private static NotNull union(UnionObjectInspector type) {
    ValueHasher[] alternatives =
        type.getObjectInspectors().stream().map(ValueHasher::new).toArray(ValueHasher[]::new);
    return (value, row) -> {
      byte tag = type.getTag(value);
      row.putUnion(tag, () -> alternatives[tag].write(type.getField(value), row));
    };
  }

  private static IllegalArgumentException unknown(ObjectInspector type) {
    return new IllegalArgumentException("The row hash has no encoding for " + type.getTypeName());
  }
}
