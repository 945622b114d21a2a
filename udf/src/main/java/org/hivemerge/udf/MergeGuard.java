package org.hivemerge.udf;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.hivemerge.core.Api;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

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
    arguments.primitivesFrom(2);
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (Boolean.TRUE.equals(plain(arguments, 0))) {
      return passed;
    }
    List<@Nullable Object> key = plainFrom(arguments, 2);
    throw new Stopped(
        plain(arguments, 1)
            + (key.isEmpty() ? "" : " " + PlainValues.showKey(key, PlainValues::show)));
  }
}
