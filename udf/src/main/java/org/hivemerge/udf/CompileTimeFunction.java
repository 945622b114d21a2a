package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/**
 * A function that does its work once, while its statement compiles. Only then does it surely run in
 * the user's session, and only then does an error reach the client as one line.
 */
abstract class CompileTimeFunction extends ShippedFunction {
  /** Not transient: a copy that reaches a task must answer without a session. */
  private @Nullable String answer;

  /** Checks the arguments, and does the work. */
  abstract String answer(Arguments arguments, SessionState session) throws UDFArgumentException;

  @Override
  protected final ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    if (answer == null) {
      answer = answer(arguments, SessionState.get());
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public final Object evaluate(DeferredObject[] arguments) {
    return new Text(answer);
  }
}
