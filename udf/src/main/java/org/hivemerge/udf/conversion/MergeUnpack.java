package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.Api;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cells;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.CellCodec;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_unpack. */
@Description(
    name = "merge_unpack",
    value =
        "_FUNC_(cells, position, type) - Takes one value out of what merge_pack gave. Positions start at 0.",
    extended =
        "Used by merge.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(CAST('*2:12?' AS BINARY), 1, 'INT');\n"
            + "  12")
@Api
public final class MergeUnpack extends ShippedFunction {
  private transient ObjectInspector result =
      PrimitiveObjectInspectorFactory.javaVoidObjectInspector;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 3, "three arguments");
    arguments.primitive(0, "a BINARY", PrimitiveCategory.BINARY);
    arguments.primitive(1, "an INT", PrimitiveCategory.INT);
    arguments.primitivesFrom(2);
    result = HiveValues.writableOf(arguments.constantText(2));
    return result;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    byte[] cells = (byte[]) plain(arguments, 0);
    Number position = (Number) plain(arguments, 1);
    return cells == null || position == null
        ? null
        : CellCodec.decode(Cells.valueIn(CellText.ofBytes(cells), position.intValue()), result);
  }
}
