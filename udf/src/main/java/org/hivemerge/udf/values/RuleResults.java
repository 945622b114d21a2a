package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.rules.RowEdit;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.values.CellText;
import org.hivemerge.hive.sql.RuleField;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows that merge_rule gives. Each holds until the next is made, and ends with the key.
 */
public final class RuleResults {
  private final Map<RuleField, Integer> places = new EnumMap<>(RuleField.class);
  private final List<String> names = new ArrayList<>();
  private final List<ObjectInspector> types = new ArrayList<>();
  private final List<Converter> converters = new ArrayList<>();
  private final @Nullable Object[] row;

  public RuleResults(NarrowRows input, ObjectInspector[] keyTypes) {
    for (RuleField field : RuleField.given()) {
      ColumnType type =
          field.type(input.typeOf(RuleField.VERSION_TO), input.typeOf(RuleField.EVENT_TIME));
      ObjectInspector inspector = HiveValues.writableOf(type.toString());
      places.put(field, names.size());
      names.add(field.label());
      types.add(inspector);
      converters.add(HiveValues.fromPlain(type, inspector));
    }
    for (int i = 0; i < keyTypes.length; i++) {
      names.add("key_" + (i + 1));
      types.add(keyTypes[i]);
    }
    row = new Object[names.size()];
  }

  public StructObjectInspector type() {
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, types);
  }

  public @Nullable Object[] ofEdit(
      RowEdit<byte[]> edit, @Nullable String digest, Object @Nullable [] key) {
    start(edit.kind);
    set(RuleField.JOINS, edit.joins.label());
    set(RuleField.KEY_DIGEST, digest);
    set(RuleField.VERSION_HASH, edit.hash);
    set(RuleField.VERSION_ID, edit.id);
    set(RuleField.VERSION_FROM, edit.storedFrom);
    set(RuleField.VERSION_TO, edit.storedTo);
    set(RuleField.NEXT_FROM, edit.from);
    set(RuleField.NEXT_TO, edit.to);
    set(RuleField.IS_OPEN, edit.isOpen);
    set(RuleField.KEEPS_STORED, edit.keepsStored);
    set(RuleField.EVENT_ORDER, edit.order);
    set(RuleField.EVENT_TIME, edit.time);
    set(RuleField.CELLS, edit.cells.size() == 0 ? null : CellText.bytesOf(edit.cells.toString()));
    set(RuleField.SOURCE_ROW, edit.kind == EditKind.ADD ? edit.source : null);
    if (key != null) {
      System.arraycopy(key, 0, row, places.size(), key.length);
    }
    return row;
  }

  public @Nullable Object[] ofTotal(Finding finding, Total total, @Nullable String example) {
    start(finding);
    set(RuleField.KEY_COUNT, total.keys());
    set(RuleField.SOURCE_ROWS, total.sourceRows());
    set(RuleField.EVENT_COUNT, total.events());
    set(RuleField.COVERED_KEYS, total.covered());
    set(RuleField.HASH_SUM, total.hashSum().toPlainString());
    set(RuleField.EXAMPLE, example);
    return row;
  }

  private void start(Finding finding) {
    Arrays.fill(row, null);
    set(RuleField.FINDING, finding.label());
  }

  private void set(RuleField field, @Nullable Object value) {
    int place = Objects.requireNonNull(places.get(field));
    row[place] = converters.get(place).convert(value);
  }
}
