package org.hivemerge.udf;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.timeline.Version;
import org.jspecify.annotations.Nullable;

/** Reads an array of struct(hash, valid_from, valid_to). Times stay Hive's own Java objects. */
final class VersionReader {
  private static final String SHAPE =
      "array<struct<\\w+:bigint,\\w+:(bigint|date|timestamp),\\w+:\\1>>";

  private final ListObjectInspector array;
  private final StructObjectInspector struct;
  private final PrimitiveObjectInspector[] fields;
  private final PrimitiveObjectInspector timeType;

  VersionReader(Arguments arguments, int position) throws UDFArgumentException {
    ObjectInspector type = arguments.get(position);
    if (!type.getTypeName().matches(SHAPE)) {
      throw arguments.wrong(position, "an array of struct(BIGINT, time, time)");
    }
    array = (ListObjectInspector) type;
    struct = (StructObjectInspector) array.getListElementObjectInspector();
    fields = new Arguments("struct(hash, valid_from, valid_to)", struct).primitivesFrom(0);
    timeType =
        PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector(fields[1].getTypeInfo());
  }

  static @Nullable Object time(@Nullable Object value, PrimitiveObjectInspector type) {
    return Values.isNull(value, type) ? null : type.getPrimitiveJavaObject(value);
  }

  /** Inspects the times of the versions that {@link #read} returns. */
  PrimitiveObjectInspector timeType() {
    return timeType;
  }

  int compareTimes(Object a, Object b) {
    return ObjectInspectorUtils.compare(a, timeType, b, timeType);
  }

  /** Returns null if a version lacks its hash. */
  @Nullable List<Version<Object>> read(@Nullable Object value) {
    List<Version<Object>> versions = new ArrayList<>();
    for (int i = 0; i < array.getListLength(value); i++) {
      List<Object> row = struct.getStructFieldsDataAsList(array.getListElement(value, i));
      Long hash = row == null ? null : Values.asLong(row.get(0), fields[0]);
      if (hash == null) {
        return null;
      }
      versions.add(new Version<>(hash, time(row.get(1), fields[1]), time(row.get(2), fields[2])));
    }
    return versions;
  }
}
