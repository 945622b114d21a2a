package org.hivemerge.udf.values;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.rules.Extracts;
import org.hivemerge.core.rules.NarrowRow;
import org.hivemerge.core.rules.NarrowRow.Side;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.hive.sql.RuleField;
import org.jspecify.annotations.Nullable;

/** Reads the struct that merge_rule takes. A field that is left out counts as NULL. */
public final class NarrowRows {
  private static final Map<String, Side> SIDES =
      Arrays.stream(Side.values()).collect(Collectors.toMap(Side::label, side -> side));

  private final StructObjectInspector struct;
  private final Map<RuleField, StructField> fields = new EnumMap<>(RuleField.class);

  public NarrowRows(Arguments arguments, int position) throws UDFArgumentException {
    UDFArgumentException wrong =
        arguments.wrong(position, "the struct that a shipped script builds");
    if (!(arguments.get(position) instanceof StructObjectInspector)) {
      throw wrong;
    }
    struct = (StructObjectInspector) arguments.get(position);
    for (StructField field : struct.getAllStructFieldRefs()) {
      ObjectInspector type = field.getFieldObjectInspector();
      fields.put(
          Arrays.stream(RuleField.values())
              .filter(
                  known ->
                      known.label().equals(field.getFieldName())
                          && type instanceof PrimitiveObjectInspector
                          && known.takes(type.getTypeName()))
              .findAny()
              .orElseThrow(() -> wrong),
          field);
    }
    if (!has(RuleField.SIDE)) {
      throw wrong;
    }
  }

  public boolean has(RuleField field) {
    return fields.containsKey(field);
  }

  /** The place of a source row is its packed values, if it comes with them. */
  public NarrowRow<byte[]> read(Object data) {
    NarrowRow<byte[]> row =
        new NarrowRow<>(Objects.requireNonNull(SIDES.get(text(data, RuleField.SIDE))));
    row.hash = (Long) java(data, RuleField.VERSION_HASH);
    row.checkedHash = (Long) java(data, RuleField.CHECKED_HASH);
    row.id = (Long) java(data, RuleField.VERSION_ID);
    row.from = plain(data, RuleField.VERSION_FROM);
    row.to = plain(data, RuleField.VERSION_TO);
    row.flag = plain(data, RuleField.FLAG);
    row.time = plain(data, RuleField.EVENT_TIME);
    row.order =
        has(RuleField.EVENT_ORDER) || row.side != Side.SOURCE
            ? text(data, RuleField.EVENT_ORDER)
            : Extracts.SINGLE;
    row.partition = text(data, RuleField.PARTITION_NAME);
    row.batch = text(data, RuleField.BATCH);
    row.loss = text(data, RuleField.LOSS);
    row.sharesId = is(data, RuleField.SHARES_ID);
    row.isOutOfScope = is(data, RuleField.OUT_OF_SCOPE);
    row.deletes = is(data, RuleField.DELETES);
    row.unfitKey = is(data, RuleField.UNFIT_KEY);
    row.place = (byte[]) java(data, RuleField.SOURCE_ROW);
    byte[] cells = (byte[]) java(data, RuleField.CELLS);
    row.cells = cells == null ? Cells.NONE : Cells.parse(CellText.ofBytes(cells));
    return row;
  }

  public @Nullable String digestOf(Object data) {
    return text(data, RuleField.KEY_DIGEST);
  }

  /** It is BIGINT if the struct lacks the field. */
  ColumnType typeOf(RuleField name) {
    StructField field = fields.get(name);
    return field == null
        ? ColumnType.BIGINT
        : ColumnType.parse(field.getFieldObjectInspector().getTypeName());
  }

  private boolean is(Object data, RuleField name) {
    return Boolean.TRUE.equals(java(data, name));
  }

  private @Nullable String text(Object data, RuleField name) {
    return (String) java(data, name);
  }

  private @Nullable Object plain(Object data, RuleField name) {
    StructField field = fields.get(name);
    return field == null
        ? null
        : HiveValues.plain(struct.getStructFieldData(data, field), typeOf(field));
  }

  private @Nullable Object java(Object data, RuleField name) {
    StructField field = fields.get(name);
    Object value = field == null ? null : struct.getStructFieldData(data, field);
    return field == null || HiveValues.isNull(value, typeOf(field))
        ? null
        : typeOf(field).getPrimitiveJavaObject(value);
  }

  private static PrimitiveObjectInspector typeOf(StructField field) {
    return (PrimitiveObjectInspector) field.getFieldObjectInspector();
  }
}
