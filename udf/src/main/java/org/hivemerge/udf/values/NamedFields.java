package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.jspecify.annotations.Nullable;

/** Reads a struct by its fields' names. A field that is left out counts as NULL. */
final class NamedFields {
  private final StructObjectInspector struct;
  private final Map<String, StructField> fields = new HashMap<>();

  NamedFields(StructObjectInspector struct) {
    this.struct = struct;
    struct.getAllStructFieldRefs().forEach(field -> fields.put(field.getFieldName(), field));
  }

  Set<String> names() {
    return fields.keySet();
  }

  String typeOf(String name) {
    StructField field = fields.get(name);
    return field == null ? "" : field.getFieldObjectInspector().getTypeName();
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  @Nullable Object get(Object data, String name) {
    StructField field = fields.get(name);
    return field == null ? null : value(struct.getStructFieldData(data, field), field);
  }

  boolean is(Object data, String name) {
    return Boolean.TRUE.equals(get(data, name));
  }

  String text(Object data, String name) {
    return Objects.toString(get(data, name), "");
  }

  long number(Object data, String name) {
    Object number = get(data, name);
    return number == null ? 0 : (Long) number;
  }

  List<String> texts(Object data, String name) {
    StructField field = fields.get(name);
    List<String> texts = new ArrayList<>();
    if (field == null) {
      return texts;
    }
    ListObjectInspector array = (ListObjectInspector) field.getFieldObjectInspector();
    PrimitiveObjectInspector text =
        (PrimitiveObjectInspector) array.getListElementObjectInspector();
    for (Object element : array.getList(struct.getStructFieldData(data, field))) {
      texts.add(String.valueOf(text.getPrimitiveJavaObject(element)));
    }
    return texts;
  }

  /** Returns null if one of the array's structs gives null. */
  <T> @Nullable List<T> list(
      Object data, String name, Function<@Nullable Object[], @Nullable T> convert) {
    List<T> list = new ArrayList<>();
    StructField field = fields.get(name);
    if (field == null) {
      return list;
    }
    ListObjectInspector array = (ListObjectInspector) field.getFieldObjectInspector();
    StructObjectInspector element = (StructObjectInspector) array.getListElementObjectInspector();
    List<? extends StructField> parts = element.getAllStructFieldRefs();
    Object elements = struct.getStructFieldData(data, field);
    @Nullable Object[] row = new Object[parts.size()];
    for (int i = 0; i < array.getListLength(elements); i++) {
      Object read = array.getListElement(elements, i);
      for (int part = 0; part < row.length; part++) {
        row[part] = value(element.getStructFieldData(read, parts.get(part)), parts.get(part));
      }
      T converted = convert.apply(row);
      if (converted == null) {
        return null;
      }
      list.add(converted);
    }
    return list;
  }

  private static @Nullable Object value(@Nullable Object value, StructField field) {
    PrimitiveObjectInspector type = (PrimitiveObjectInspector) field.getFieldObjectInspector();
    return HiveValues.isNull(value, type) ? null : type.getPrimitiveJavaObject(value);
  }
}
