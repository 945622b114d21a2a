package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.Api;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;

/** The function merge_json. */
@Description(
    name = "merge_json",
    value = "_FUNC_(value) - Writes a value of any type as JSON.",
    extended =
        "Used by merge.hql.\n" + "Example:\n" + "  > SELECT _FUNC_(array(1, 2));\n" + "  [1,2]")
@Api
public final class MergeJson extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 1, "one argument");
    return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    return SerDeUtils.getJSONString(arguments[0].get(), typeOf(0));
  }
}
