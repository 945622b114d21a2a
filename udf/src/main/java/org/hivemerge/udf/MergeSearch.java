package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.udf.script.ScriptRun;
import org.hivemerge.udf.values.Arguments;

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
public final class MergeSearch extends GenericUDF {
  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    new Arguments("merge_search()", inspectors).requireCount(inspectors.length == 0, "no argument");
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) {
    SessionState session = SessionState.get();
    return new Text(session == null ? "The next phase searches" : new ScriptRun(session).search());
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("merge_search", children);
  }
}
