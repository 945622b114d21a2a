package org.hivemerge.udf.review;

import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.Api;
import org.hivemerge.core.values.Cells;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_texts. */
@Description(
    name = "merge_texts",
    value =
        "_FUNC_(value, ...) - Writes values as people read them, each after its length. A nested one is JSON, and a BINARY is Base64.",
    extended =
        "Used by diff.hql and changes.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('Oslo', NULL, array(1, 2));\n"
            + "  4:Oslo-5:[1,2]")
@Api
public final class MergeTexts extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() > 0, "at least one argument");
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    StringBuilder cells = new StringBuilder();
    for (int i = 0; i < arguments.length; i++) {
      cells.append(Cells.holding(textOf(arguments[i].get(), typeOf(i))));
    }
    return cells.toString();
  }

  private static @Nullable String textOf(@Nullable Object given, ObjectInspector type) {
    Object value = ObjectInspectorUtils.copyToStandardJavaObject(given, type);
    if (value == null) {
      return null;
    }
    if (!(type instanceof PrimitiveObjectInspector)) {
      return SerDeUtils.getJSONString(
          withSortedMaps(value),
          ObjectInspectorUtils.getStandardObjectInspector(type, ObjectInspectorCopyOption.JAVA));
    }
    if (value instanceof byte[]) {
      return Base64.getEncoder().encodeToString((byte[]) value);
    }
    return value instanceof HiveChar ? ((HiveChar) value).getStrippedValue() : value.toString();
  }

  /** Equal maps must give equal texts, in whichever order their entries were stored. */
  private static @Nullable Object withSortedMaps(@Nullable Object value) {
    if (value instanceof List) {
      return ((List<?>) value)
          .stream().map(MergeTexts::withSortedMaps).collect(Collectors.toList());
    }
    if (!(value instanceof Map)) {
      return value;
    }
    Map<Object, @Nullable Object> sorted = new LinkedHashMap<>();
    ((Map<?, ?>) value)
        .entrySet().stream()
            .sorted(
                Comparator.comparing(entry -> Arrays.deepToString(new Object[] {entry.getKey()})))
            .forEachOrdered(entry -> sorted.put(entry.getKey(), withSortedMaps(entry.getValue())));
    return sorted;
  }
}
