package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.hivemerge.core.Api;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;

/**
 * The function merge_guard. It is declared not deterministic, so that the optimizer neither folds
 * it nor moves it away from the rows that it guards.
 */
@UDFType(deterministic = false)
@Description(
    name = "merge_guard",
    value =
        "_FUNC_(condition, message, key, ...) - Returns true, or fails the statement unless the"
            + " condition is true.",
    extended =
        "Used by merge.hql and the recipe. The error is the message, followed by any key values.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(1 < 2, 'Out of order. Key:', 4711);\n"
            + "  true")
@Api
public final class MergeGuard extends ShippedFunction {
  private final transient BooleanWritable passed = new BooleanWritable(true);
  private transient PrimitiveObjectInspector[] types = {};
  private transient PrimitiveObjectInspector[] keyTypes = {};

  /**
   * Tez prints the root cause last. Without a stack trace, its message ends the client's output.
   */
  private static final class Stopped extends HiveException {
    private static final long serialVersionUID = 1L;

    Stopped(String message) {
      super(message);
      setStackTrace(new StackTraceElement[0]);
    }
  }

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() >= 2, "at least two arguments");
    arguments.primitive(0, "a BOOLEAN", PrimitiveCategory.BOOLEAN);
    arguments.primitive(1, "a STRING", PrimitiveCategory.STRING);
    types = arguments.primitivesFrom(0);
    keyTypes = arguments.primitivesFrom(2);
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (Boolean.TRUE.equals(HiveValues.plain(arguments[0].get(), types[0]))) {
      return passed;
    }
    Object[] values = new Object[arguments.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].get();
    }
    String key = keyTypes.length == 0 ? "" : " " + HiveValues.showKey(values, keyTypes);
    throw new Stopped(HiveValues.plain(values[1], types[1]) + key);
  }
}
