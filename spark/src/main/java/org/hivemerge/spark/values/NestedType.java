package org.hivemerge.spark.values;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * An array, a map, a struct or a union, as a list of parts: the elements, each key and its value,
 * the fields, or the tag and the value.
 */
final class NestedType extends ValueType {
  private final Category category;
  private final List<String> fieldNames;
  private final List<ValueType> children = new ArrayList<>();

  NestedType(TypeDescription type, DataType sparkType, ZoneId zone) {
    super(sparkType);
    category = type.getCategory();
    fieldNames = category == Category.STRUCT ? type.getFieldNames() : Collections.emptyList();
    List<TypeDescription> stored = new ArrayList<>(type.getChildren());
    if (category == Category.UNION) {
      stored.add(0, TypeDescription.createInt());
    }
    for (int i = 0; i < stored.size(); i++) {
      children.add(ValueType.of(stored.get(i), sparkTypeOfChild(i), zone));
    }
  }

  @Override
  Object getPresent(SpecializedGetters row, int ordinal) {
    if (category == Category.LIST) {
      return row.getArray(ordinal);
    }
    return category == Category.MAP ? row.getMap(ordinal) : row.getStruct(ordinal, children.size());
  }

  @Override
  void hashPresent(SpecializedGetters row, int ordinal, RowEncoder encoder) {
    List<@Nullable Object> parts = partsOf(getPresent(row, ordinal));
    ArrayData values = new GenericArrayData(parts.toArray());
    IntConsumer put = i -> typeOf(i, parts).hash(values, i, encoder);
    switch (category) {
      case LIST:
        encoder.putArray(parts.size(), put);
        break;
      case MAP:
        encoder.putMap(
            parts.size() / 2,
            entry -> {
              put.accept(2 * entry);
              put.accept(2 * entry + 1);
            });
        break;
      case STRUCT:
        encoder.putStruct(parts.size(), put);
        break;
      default:
        encoder.putUnion((byte) tagOf(parts), () -> put.accept(1));
    }
  }

  @Override
  String cellText(Object value) {
    List<String> cells = texts(value, ValueType::cell, "");
    if (category == Category.MAP) {
      // Equal maps must give equal cells.
      Collections.sort(cells);
    }
    return String.join("", cells);
  }

  @Override
  Object ofCellText(String text) {
    Cells cells = Cells.parse(text);
    List<@Nullable Object> parts = new ArrayList<>();
    // A struct may have gained fields since.
    for (int i = 0; i < (category == Category.STRUCT ? children.size() : cells.size()); i++) {
      parts.add(typeOf(i, parts).ofCell(cells.value(i)));
    }
    return assemble(parts);
  }

  @Override
  String jsonOfPresent(Object value) {
    return jsonOf(texts(value, ValueType::json, ":"));
  }

  @Override
  public String shown(Object value) {
    List<String> parts = texts(value, ValueType::sortedJson, ":");
    if (category == Category.MAP) {
      Collections.sort(parts);
    }
    return jsonOf(parts);
  }

  @Override
  String sortedJson(@Nullable Object value) {
    return value == null ? json(null) : shown(value);
  }

  private String jsonOf(List<String> parts) {
    for (int i = 0; i < fieldNames.size(); i++) {
      parts.set(i, PlainType.quoted(fieldNames.get(i)) + ":" + parts.get(i));
    }
    String all = String.join(category == Category.UNION ? ":" : ",", parts);
    return category == Category.LIST ? "[" + all + "]" : "{" + all + "}";
  }

  @Override
  public Object adopt(Object value, ValueType from, Consumer<Object> onPart) {
    NestedType given = (NestedType) from;
    List<@Nullable Object> parts = given.partsOf(value);
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      parts.set(
          i, part == null ? null : typeOf(i, parts).adopt(part, given.typeOf(i, parts), onPart));
    }
    return assemble(parts);
  }

  /** One for each part, or for each entry of a map. */
  private List<String> texts(
      Object value, BiFunction<ValueType, @Nullable Object, String> text, String afterKey) {
    List<@Nullable Object> parts = partsOf(value);
    IntFunction<String> ofPart = i -> text.apply(typeOf(i, parts), parts.get(i));
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < parts.size(); i += category == Category.MAP ? 2 : 1) {
      texts.add(
          category == Category.MAP
              ? ofPart.apply(i) + afterKey + ofPart.apply(i + 1)
              : ofPart.apply(i));
    }
    return texts;
  }

  private List<@Nullable Object> partsOf(Object value) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (value instanceof InternalRow) {
      for (int i = 0; i < (category == Category.UNION ? 2 : children.size()); i++) {
        int child = childOf(i, parts);
        parts.add(children.get(child).get((InternalRow) value, child));
      }
      return parts;
    }
    ArrayData[] arrays =
        value instanceof MapData
            ? new ArrayData[] {((MapData) value).keyArray(), ((MapData) value).valueArray()}
            : new ArrayData[] {(ArrayData) value};
    for (int i = 0; i < arrays[0].numElements(); i++) {
      for (int child = 0; child < arrays.length; child++) {
        parts.add(children.get(child).get(arrays[child], i));
      }
    }
    return parts;
  }

  private Object assemble(List<@Nullable Object> parts) {
    if (category == Category.LIST) {
      return new GenericArrayData(parts.toArray());
    }
    if (category == Category.MAP) {
      IntFunction<ArrayData> side =
          first ->
              new GenericArrayData(
                  IntStream.range(0, parts.size() / 2)
                      .mapToObj(entry -> parts.get(2 * entry + first))
                      .toArray());
      return new ArrayBasedMapData(side.apply(0), side.apply(1));
    }
    GenericInternalRow struct = new GenericInternalRow(children.size());
    for (int i = 0; i < parts.size(); i++) {
      struct.update(childOf(i, parts), parts.get(i));
    }
    return struct;
  }

  private ValueType typeOf(int part, List<@Nullable Object> parts) {
    return children.get(childOf(part, parts));
  }

  /** Only the earlier parts need be known. */
  private int childOf(int part, List<@Nullable Object> parts) {
    return category == Category.UNION && part > 0 ? 1 + tagOf(parts) : part % children.size();
  }

  private int tagOf(List<@Nullable Object> parts) {
    Integer tag = (Integer) parts.get(0);
    if (tag == null || tag < 0 || tag >= children.size() - 1) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_VALUE,
          "A union has the tag " + tag + ", which names none of its fields. Change the value.");
    }
    return tag;
  }

  private DataType sparkTypeOfChild(int child) {
    if (sparkType instanceof ArrayType) {
      return ((ArrayType) sparkType).elementType();
    }
    if (sparkType instanceof MapType) {
      return child == 0 ? ((MapType) sparkType).keyType() : ((MapType) sparkType).valueType();
    }
    return ((StructType) sparkType).fields()[child].dataType();
  }
}
