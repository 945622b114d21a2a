package org.hivemerge.udf.erasure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.io.orc.Reader;
import org.apache.hadoop.hive.ql.io.orc.RecordReader;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.orc.TypeDescription;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ValueHasher;
import org.jspecify.annotations.Nullable;

/** Reads the key of each row in a table's ORC files, deleted or not. */
final class KeyReader {
  private static final List<String> ACID_FIELDS =
      Arrays.asList(
          "operation", "originaltransaction", "bucket", "rowid", "currenttransaction", "row");

  private final Map<String, String> partition;
  private final List<String> key;
  private final int[] positions;
  private final ObjectInspector[] types;
  private final ValueHasher[] writers;
  private final RowEncoder encoder = new RowEncoder();
  private final boolean hashed;
  private final Predicate<String> isSought;

  /**
   * Takes the partition's values, and whether the key is yet to be hashed or is a text to test as
   * it is.
   */
  KeyReader(
      Table table,
      Map<String, String> partition,
      List<String> key,
      boolean hashed,
      Predicate<String> isSought) {
    this.isSought = isSought;
    this.partition = partition;
    this.key = key;
    this.hashed = hashed;
    List<FieldSchema> columns = table.getAllCols();
    List<String> names = columns.stream().map(FieldSchema::getName).collect(Collectors.toList());
    positions = key.stream().mapToInt(names::indexOf).toArray();
    types =
        Arrays.stream(positions)
            .mapToObj(position -> HiveValues.writableOf(columns.get(position).getType()))
            .toArray(ObjectInspector[]::new);
    writers = Arrays.stream(types).map(ValueHasher::new).toArray(ValueHasher[]::new);
  }

  boolean findsAny(Reader file) throws IOException, HiveException {
    StructObjectInspector outer = (StructObjectInspector) file.getObjectInspector();
    List<? extends StructField> outerFields = outer.getAllStructFieldRefs();
    // Files from before the table became transactional have no wrapper around their rows.
    boolean wrapped =
        outerFields.stream()
            .map(field -> field.getFieldName().toLowerCase(Locale.ROOT))
            .collect(Collectors.toList())
            .equals(ACID_FIELDS);
    StructField wrappedRow = outerFields.get(outerFields.size() - 1);
    StructObjectInspector row =
        wrapped ? (StructObjectInspector) wrappedRow.getFieldObjectInspector() : outer;
    TypeDescription schema =
        wrapped
            ? file.getSchema().getChildren().get(outerFields.size() - 1).clone()
            : file.getSchema();
    List<UnaryOperator<@Nullable Object>> parts = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      parts.add(part(i, row));
    }
    try (RecordReader rows =
        file.rowsOptions(
            new org.apache.orc.Reader.Options().schema(schema).include(included(schema)))) {
      Object read = null;
      while (rows.hasNext()) {
        read = rows.next(read);
        Object fields = wrapped ? outer.getStructFieldData(read, wrappedRow) : read;
        if (isSought.test(
            hashed ? digest(fields, parts) : String.valueOf(parts.get(0).apply(fields)))) {
          return true;
        }
      }
    }
    return false;
  }

  private String digest(Object fields, List<UnaryOperator<@Nullable Object>> parts)
      throws HiveException {
    encoder.startRow();
    for (int i = 0; i < writers.length; i++) {
      writers[i].write(parts.get(i).apply(fields), encoder);
    }
    return encoder.hash128();
  }

  /** Takes one of the key's values from a row, in the type that its column has today. */
  private UnaryOperator<@Nullable Object> part(int index, StructObjectInspector row) {
    String ofPartition = partition.get(key.get(index));
    if (ofPartition != null) {
      Object value =
          ObjectInspectorConverters.getConverter(
                  PrimitiveObjectInspectorFactory.javaStringObjectInspector, types[index])
              .convert(ofPartition);
      return fields -> value;
    }
    if (positions[index] >= row.getAllStructFieldRefs().size()) {
      return fields -> null;
    }
    StructField field = row.getAllStructFieldRefs().get(positions[index]);
    Converter converter =
        ObjectInspectorConverters.getConverter(field.getFieldObjectInspector(), types[index]);
    return fields -> converter.convert(row.getStructFieldData(fields, field));
  }

  private boolean[] included(TypeDescription row) {
    boolean[] included = new boolean[row.getMaximumId() + 1];
    included[0] = true;
    for (int i = 0; i < key.size(); i++) {
      if (!partition.containsKey(key.get(i)) && positions[i] < row.getChildren().size()) {
        included[row.getChildren().get(positions[i]).getId()] = true;
      }
    }
    return included;
  }
}
