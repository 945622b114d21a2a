package org.hivemerge.ledger.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.SerDeStats;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.hive.session.SessionJar;
import org.jspecify.annotations.Nullable;

/**
 * Turns records, which travel as their text, into rows and back. Columns find their fields by name.
 */
public final class StepsSerDe extends AbstractSerDe {
  static {
    // Every use of the table comes here.
    SessionJar.prepare();
  }

  private final List<StepField> columns = new ArrayList<>();

  /** Hive 3 and Hive 4 both call this one. */
  @Override
  public void initialize(
      @Nullable Configuration conf, Properties table, @Nullable Properties partition)
      throws SerDeException {
    columns.clear();
    String names = table.getProperty("columns", "");
    if (names.isEmpty()) {
      columns.addAll(Arrays.asList(StepField.values()));
      return;
    }
    for (String name : names.split(",", -1)) {
      StepField field = StepField.named(name);
      if (field == null) {
        throw new SerDeException(
            ErrorCode.MERGE_BAD_LEDGER.message(
                "A ledger has no column " + name + ". See ledger.hql."));
      }
      columns.add(field);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Hive 3 requires it.
  public void initialize(@Nullable Configuration conf, Properties table) throws SerDeException {
    initialize(conf, table, null);
  }

  @Override
  public ObjectInspector getObjectInspector() {
    List<String> names = new ArrayList<>();
    List<ObjectInspector> types = new ArrayList<>();
    for (StepField column : columns) {
      names.add(column.toString());
      types.add(inspector(column.type()));
    }
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, types);
  }

  @Override
  public Object deserialize(Writable text) {
    StepRecord record = StepRecord.parse(text.toString());
    List<@Nullable Object> row = new ArrayList<>();
    for (StepField column : columns) {
      if (record.get(column) == null || column.type() == StepField.Type.TEXT) {
        row.add(record.get(column));
      } else if (column.type() == StepField.Type.TIME) {
        row.add(Timestamp.ofEpochMilli(record.number(column)));
      } else {
        row.add(record.number(column));
      }
    }
    return row;
  }

  @Override
  public Writable serialize(Object row, ObjectInspector inspector) {
    StructObjectInspector struct = (StructObjectInspector) inspector;
    StepRecord record = StepRecord.EMPTY;
    for (int i = 0; i < columns.size(); i++) {
      StructField field = struct.getAllStructFieldRefs().get(i);
      Object value = struct.getStructFieldData(row, field);
      PrimitiveObjectInspector type = (PrimitiveObjectInspector) field.getFieldObjectInspector();
      if (columns.get(i).type() == StepField.Type.TIME) {
        Timestamp time = PrimitiveObjectInspectorUtils.getTimestamp(value, type);
        record = record.with(columns.get(i), time == null ? null : time.toEpochMilli());
      } else {
        record = record.with(columns.get(i), PrimitiveObjectInspectorUtils.getString(value, type));
      }
    }
    return new Text(record.toString());
  }

  @Override
  public Class<? extends Writable> getSerializedClass() {
    return Text.class;
  }

  @Override
  public @Nullable SerDeStats getSerDeStats() {
    return null;
  }

  private static ObjectInspector inspector(StepField.Type type) {
    if (type == StepField.Type.TEXT) {
      return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }
    return type == StepField.Type.TIME
        ? PrimitiveObjectInspectorFactory.javaTimestampObjectInspector
        : PrimitiveObjectInspectorFactory.javaLongObjectInspector;
  }
}
