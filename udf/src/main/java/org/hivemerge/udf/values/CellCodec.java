package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * Turns Hive's values into those of {@link Cells}, and back. A plain value is its {@link CellText},
 * and a nested one is the cells of its parts.
 */
public final class CellCodec {
  private CellCodec() {}

  public static @Nullable String encode(@Nullable Object value, ObjectInspector type) {
    if (value == null) {
      return null;
    }
    if (type instanceof PrimitiveObjectInspector) {
      return encodePlain(value, (PrimitiveObjectInspector) type);
    }
    List<String> parts = new ArrayList<>();
    if (!HiveValues.forEachPart(
        value, type, (part, itsType) -> parts.add(Cells.holding(encode(part, itsType))))) {
      return null;
    }
    if (!(type instanceof MapObjectInspector)) {
      return String.join("", parts);
    }
    // Equal maps must give equal cells.
    return IntStream.range(0, parts.size() / 2)
        .mapToObj(entry -> parts.get(2 * entry) + parts.get(2 * entry + 1))
        .sorted()
        .collect(Collectors.joining());
  }

  /** Takes a standard inspector. */
  public static @Nullable Object decode(@Nullable String text, ObjectInspector type) {
    if (text == null) {
      return null;
    }
    if (type instanceof PrimitiveObjectInspector) {
      return decodePlain(text, (PrimitiveObjectInspector) type);
    }
    Cells parts = Cells.parse(text);
    if (type instanceof MapObjectInspector) {
      MapObjectInspector map = (MapObjectInspector) type;
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < parts.size(); i += 2) {
        entries.put(
            decode(parts.value(i), map.getMapKeyObjectInspector()),
            decode(parts.value(i + 1), map.getMapValueObjectInspector()));
      }
      return entries;
    }
    if (type instanceof UnionObjectInspector) {
      byte tag = Byte.parseByte(String.valueOf(parts.value(0)));
      return new StandardUnionObjectInspector.StandardUnion(
          tag,
          decode(parts.value(1), ((UnionObjectInspector) type).getObjectInspectors().get(tag)));
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (type instanceof StructObjectInspector) {
      for (StructField field : ((StructObjectInspector) type).getAllStructFieldRefs()) {
        values.add(decode(parts.value(values.size()), field.getFieldObjectInspector()));
      }
    } else {
      while (values.size() < parts.size()) {
        values.add(
            decode(
                parts.value(values.size()),
                ((ListObjectInspector) type).getListElementObjectInspector()));
      }
    }
    return values;
  }

  private static @Nullable String encodePlain(Object value, PrimitiveObjectInspector type) {
    if (HiveValues.isNull(value, type)) {
      return null;
    }
    // A String would spoil bytes that are not UTF-8.
    Object plain =
        type instanceof StringObjectInspector
            ? ((StringObjectInspector) type).getPrimitiveWritableObject(value).copyBytes()
            : HiveValues.plain(value, type);
    return plain == null ? null : CellText.of(plain);
  }

  /** A converter reuses its result, so the elements of an array cannot share a converter. */
  private static @Nullable Object decodePlain(String text, PrimitiveObjectInspector type) {
    PrimitiveCategory category = type.getPrimitiveCategory();
    // Hive does not read all the years that it can store.
    if (category == PrimitiveCategory.DATE || category == PrimitiveCategory.TIMESTAMP) {
      ColumnType time = category == PrimitiveCategory.DATE ? ColumnType.DATE : ColumnType.TIMESTAMP;
      return HiveValues.fromPlain(time, type).convert(CellText.read(text, time));
    }
    return ObjectInspectorConverters.getConverter(
            PrimitiveObjectInspectorFactory.writableStringObjectInspector, type)
        .convert(new Text(CellText.bytesOf(text)));
  }
}
