package org.hivemerge.udf.values;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** Turns Hive's values into those of {@link PlainValues}. */
public final class HiveValues {
  private HiveValues() {}

  public static boolean isNull(@Nullable Object value, PrimitiveObjectInspector type) {
    return value == null || type.getPrimitiveCategory() == PrimitiveCategory.VOID;
  }

  /** True for NULL, and for NaN and -0.0, on which Hive's joins, groups and filters disagree. */
  public static boolean isUnfitForKey(@Nullable Object value, PrimitiveObjectInspector type) {
    if (isNull(value, type)) {
      return true;
    }
    PrimitiveCategory category = type.getPrimitiveCategory();
    if (category != PrimitiveCategory.FLOAT && category != PrimitiveCategory.DOUBLE) {
      return false;
    }
    return PlainValues.isUnfitForKey(PrimitiveObjectInspectorUtils.getDouble(value, type));
  }

  public static @Nullable Object plain(@Nullable Object value, PrimitiveObjectInspector type) {
    Object java = isNull(value, type) ? null : type.getPrimitiveJavaObject(value);
    if (java == null) {
      return null;
    }
    switch (type.getPrimitiveCategory()) {
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        return BigDecimal.valueOf(((Number) java).longValue());
      case DECIMAL:
        return ((HiveDecimal) java).bigDecimalValue();
      case CHAR:
        return ((HiveChar) java).getStrippedValue();
      case DATE:
        return LocalDate.ofEpochDay(((Date) java).toEpochDay());
      case TIMESTAMP:
        Timestamp time = (Timestamp) java;
        return LocalDateTime.ofEpochSecond(time.toEpochSecond(), time.getNanos(), ZoneOffset.UTC);
      case BOOLEAN:
      case FLOAT:
      case DOUBLE:
      case BINARY:
        return java;
      default:
        return java.toString();
    }
  }

  /**
   * Shows each part of a nested value: its elements, each key and then its value, its fields, or
   * its tag and its value. Returns false if the value is NULL.
   */
  public static boolean forEachPart(
      Object value, ObjectInspector type, BiConsumer<@Nullable Object, ObjectInspector> onPart) {
    if (type instanceof ListObjectInspector) {
      ListObjectInspector array = (ListObjectInspector) type;
      if (array.getListLength(value) < 0) {
        return false;
      }
      array
          .getList(value)
          .forEach(element -> onPart.accept(element, array.getListElementObjectInspector()));
    } else if (type instanceof MapObjectInspector) {
      MapObjectInspector map = (MapObjectInspector) type;
      if (map.getMapSize(value) < 0) {
        return false;
      }
      for (Map.Entry<?, ?> entry : map.getMap(value).entrySet()) {
        onPart.accept(entry.getKey(), map.getMapKeyObjectInspector());
        onPart.accept(entry.getValue(), map.getMapValueObjectInspector());
      }
    } else if (type instanceof StructObjectInspector) {
      StructObjectInspector struct = (StructObjectInspector) type;
      for (StructField field : struct.getAllStructFieldRefs()) {
        onPart.accept(struct.getStructFieldData(value, field), field.getFieldObjectInspector());
      }
    } else {
      UnionObjectInspector union = (UnionObjectInspector) type;
      onPart.accept(union.getTag(value), PrimitiveObjectInspectorFactory.javaByteObjectInspector);
      onPart.accept(union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
    }
    return true;
  }

  /** The inspector for a function's result, given its type's name. */
  public static ObjectInspector writableOf(String type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
        TypeInfoUtils.getTypeInfoFromTypeString(type.toLowerCase(Locale.ROOT)));
  }

  /** The reverse of {@link #plain}, for a function whose result has this type and inspector. */
  public static ObjectInspectorConverters.Converter fromPlain(
      ColumnType type, ObjectInspector result) {
    ObjectInspector java =
        type.kind() == ColumnType.Kind.INTEGER
            ? PrimitiveObjectInspectorFactory.javaLongObjectInspector
            : TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
                TypeInfoUtils.getTypeInfoFromObjectInspector(result));
    if (type.kind() == ColumnType.Kind.TEXT) {
      java = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }
    ObjectInspectorConverters.Converter toResult =
        ObjectInspectorConverters.getConverter(java, result);
    return plain -> plain == null ? null : toResult.convert(javaObjectOf(plain, type));
  }

  private static Object javaObjectOf(Object plain, ColumnType type) {
    switch (type.kind()) {
      case DATE:
        return Date.ofEpochDay((int) ((LocalDate) plain).toEpochDay());
      case TIMESTAMP:
        Instant time = ((LocalDateTime) plain).toInstant(ZoneOffset.UTC);
        return Timestamp.ofEpochSecond(time.getEpochSecond(), time.getNano());
      case INTEGER:
        return ((Number) plain).longValue();
      case DECIMAL:
        return HiveDecimal.create((BigDecimal) plain);
      default:
        return plain;
    }
  }
}
