package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.Api;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.hive.sql.CellsSql;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.CellCodec;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_pack. */
@Description(
    name = "merge_pack",
    value =
        "_FUNC_(pattern, value, ...) - Packs values into one BINARY. In the pattern, a dot takes the next value, a question mark omits it, a comma omits it if it is NULL, and - and * stand for themselves.",
    extended =
        "Used by merge.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('*.?', 12, 'a') = CAST('*2:12?' AS BINARY);\n"
            + "  true")
@Api
public final class MergePack extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() > 0, "at least one argument");
    arguments.text(0);
    return PrimitiveObjectInspectorFactory.javaByteArrayObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    String pattern = (String) plain(arguments, 0);
    if (pattern == null) {
      return null;
    }
    StringBuilder cells = new StringBuilder();
    int next = 1;
    for (int i = 0; i < pattern.length(); i++) {
      char place = pattern.charAt(i);
      if (place == CellsSql.VALUE || place == CellsSql.VALUE_UNLESS_NULL) {
        String value = CellCodec.encode(arguments[next].get(), typeOf(next));
        cells.append(
            value == null && place != CellsSql.VALUE
                ? String.valueOf(Cells.OMITTED)
                : Cells.holding(value));
      } else {
        cells.append(place);
      }
      next += place == Cells.NULL || place == Cells.UNKNOWN ? 0 : 1;
    }
    return CellText.bytesOf(cells.toString());
  }
}
