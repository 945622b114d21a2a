package org.hivemerge.udf.values;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.hivemerge.core.schema.StoredTimes;
import org.jspecify.annotations.Nullable;

/** Finds the dates and times in a value of any type. */
public final class Times {
  private Times() {}

  /** Returns null if ORC keeps them all. */
  public static @Nullable Object firstChangedByOrc(@Nullable Object value, ObjectInspector type) {
    if (value == null) {
      return null;
    }
    switch (type.getCategory()) {
      case PRIMITIVE:
        Object time = time(value, (PrimitiveObjectInspector) type);
        return StoredTimes.ORC.keeps(time) ? null : time;
      case LIST:
        ListObjectInspector array = (ListObjectInspector) type;
        return among(array.getList(value), array.getListElementObjectInspector());
      case MAP:
        return inMap(value, (MapObjectInspector) type);
      case STRUCT:
        return inStruct(value, (StructObjectInspector) type);
      case UNION:
        UnionObjectInspector union = (UnionObjectInspector) type;
        return firstChangedByOrc(
            union.getField(value), union.getObjectInspectors().get(union.getTag(value)));
    }
    throw new AssertionError(type.getTypeName());
  }

  private static @Nullable Object time(Object value, PrimitiveObjectInspector type) {
    switch (type.getPrimitiveCategory()) {
      case DATE:
      case TIMESTAMP:
        return HiveValues.plain(value, type);
      case TIMESTAMPLOCALTZ:
        TimestampTZ instant = (TimestampTZ) type.getPrimitiveJavaObject(value);
        return instant == null
            ? null
            : LocalDateTime.ofEpochSecond(
                instant.getEpochSecond(), instant.getNanos(), ZoneOffset.UTC);
      default:
        return null;
    }
  }

  private static @Nullable Object inMap(Object value, MapObjectInspector type) {
    Map<?, ?> map = type.getMap(value);
    if (map == null) {
      return null;
    }
    Object key = among(map.keySet(), type.getMapKeyObjectInspector());
    return key != null ? key : among(map.values(), type.getMapValueObjectInspector());
  }

  private static @Nullable Object inStruct(Object value, StructObjectInspector type) {
    return first(
        type.getAllStructFieldRefs().stream()
            .map(
                field ->
                    firstChangedByOrc(
                        type.getStructFieldData(value, field), field.getFieldObjectInspector())));
  }

  private static @Nullable Object among(@Nullable Collection<?> values, ObjectInspector type) {
    return values == null
        ? null
        : first(values.stream().map(value -> firstChangedByOrc(value, type)));
  }

  private static @Nullable Object first(Stream<@Nullable Object> changed) {
    return changed.filter(Objects::nonNull).findFirst().orElse(null);
  }
}
