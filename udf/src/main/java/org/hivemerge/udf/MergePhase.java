package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.Api;
import org.hivemerge.udf.script.ScriptRun;
import org.hivemerge.udf.values.Arguments;

/** The function merge_phase. */
@Description(
    name = "merge_phase",
    value = "_FUNC_(phase) - Prepares the next statements of a script, and says what they will do.",
    extended =
        "Used by the shipped scripts. The phase finish clears whatever one of them left in the session.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('finish');\n"
            + "  finished")
@Api
public final class MergePhase extends CompileTimeFunction {
  @Override
  String answer(Arguments arguments, SessionState session) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 1, "one argument");
    return new ScriptRun(session).enter(arguments.constantText(0));
  }
}
