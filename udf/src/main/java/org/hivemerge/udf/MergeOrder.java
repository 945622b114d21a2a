package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.core.timeline.SequenceOrder;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_order. */
@Description(
    name = "merge_order",
    value =
        "_FUNC_(value, ...) - A text that sorts as the values do, or NULL if one of them is NULL.",
    extended =
        "Used by merge.hql, for the sequence of an event.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(12, 'a');\n"
            + "  P500212.T61.")
@Api
public final class MergeOrder extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() > 0, "at least one argument");
    arguments.primitivesFrom(0);
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    String order = SequenceOrder.of(plainFrom(arguments, 0));
    return order == null ? null : new Text(order);
  }
}
