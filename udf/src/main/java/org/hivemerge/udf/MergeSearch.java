package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.udf.script.ScriptRun;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;

/**
 * The function merge_search. It is declared not deterministic, so that it works while its row is
 * fetched. While compiling, it would hold up every other session of the server.
 */
@UDFType(deterministic = false)
@Description(
    name = "merge_search",
    value = "_FUNC_() - Looks for erased keys in the files of a table.",
    extended =
        "Used by erase.hql and erase-status.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_();\n"
            + "  Nothing to search for")
@Api
public final class MergeSearch extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 0, "no argument");
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    SessionState session = SessionState.get();
    return new Text(session == null ? "The next phase searches" : new ScriptRun(session).search());
  }
}
