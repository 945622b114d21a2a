package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_resumable. Like {@link MergePhase}, it works while its statement compiles. */
@Description(
    name = "merge_resumable",
    value = "_FUNC_() - Switches on the hooks that record and skip a script's steps.",
    extended =
        "Used by resumable.hql. It reads the variables merge.run and merge.ledger.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_();\n"
            + "  Recording the steps of run 'nightly-2026-01-31' in hdfs://cluster/apps/ledger")
@Api
public final class MergeResumable extends ShippedFunction {
  /** Not transient: a copy that reaches a task must answer without a session. */
  private @Nullable String progress;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 0, "no arguments");
    if (progress == null) {
      progress = HookLists.switchOn(SessionState.get());
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    return new Text(progress);
  }
}
