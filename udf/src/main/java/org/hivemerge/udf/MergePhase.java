package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.udf.script.ScriptRun;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The function merge_phase. It works while its statement compiles: only then does it surely run in
 * the user's session, and only then does an error reach the client as one line.
 */
@Description(
    name = "merge_phase",
    value = "_FUNC_(phase) - Prepares the next statements of a script, and says what they will do.",
    extended =
        "Used by the shipped scripts. The phase finish clears whatever one of them left in the session.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('finish');\n"
            + "  finished")
@Api
public final class MergePhase extends ShippedFunction {
  /** Not transient: a copy that reaches a task must answer without a session. */
  private @Nullable String progress;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 1, "one argument");
    String phase = arguments.constantText(0);
    if (progress == null) {
      progress = new ScriptRun(SessionState.get()).enter(phase);
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    return new Text(progress);
  }
}
