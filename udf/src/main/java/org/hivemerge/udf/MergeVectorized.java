package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedExpressions;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.Api;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The function merge_vectorized. Hive gives column vectors only to a function of at most three
 * arguments, so this one stands around row_hash and does its work: see {@link VectorizedHash}.
 */
@VectorizedExpressions(VectorizedHash.class)
@Description(
    name = "merge_vectorized",
    value = "_FUNC_(row_hash(value, ...)) - The same hash, computed faster in a vectorized query.",
    extended =
        "Returns its BIGINT argument.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(row_hash(1, 'a'));\n"
            + "  1634828803510323532")
@Api
public final class MergeVectorized extends ShippedFunction {
  private transient PrimitiveObjectInspector type =
      PrimitiveObjectInspectorFactory.javaLongObjectInspector;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 1, "one argument");
    type = arguments.primitive(0, "a BIGINT", PrimitiveCategory.LONG);
    return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object hash = arguments[0].get();
    return HiveValues.isNull(hash, type) ? null : type.getPrimitiveWritableObject(hash);
  }
}
