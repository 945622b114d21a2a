package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.core.values.TimeText;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.Values;
import org.jspecify.annotations.Nullable;

/** The function merge_cast. */
@Description(
    name = "merge_cast",
    value =
        "_FUNC_(text, type) - Reads a text as a 'BOOLEAN' or a 'TIMESTAMP' in UTC, or returns NULL.",
    extended =
        "Used by merge.hql.\n" + "Example:\n" + "  > SELECT _FUNC_('N', 'BOOLEAN');\n" + "  false")
public final class MergeCast extends GenericUDF {
  private transient PrimitiveObjectInspector textType =
      PrimitiveObjectInspectorFactory.javaVoidObjectInspector;
  private transient boolean toBoolean;

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    Arguments arguments = new Arguments("merge_cast(text, type)", inspectors);
    arguments.requireCount(arguments.count() == 2, "two arguments");
    textType = arguments.text(0);
    toBoolean = arguments.oneOf(1, "BOOLEAN", "TIMESTAMP").equals("BOOLEAN");
    return toBoolean
        ? PrimitiveObjectInspectorFactory.javaBooleanObjectInspector
        : PrimitiveObjectInspectorFactory.javaTimestampObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    String text = (String) Values.plain(arguments[0].get(), textType);
    if (text == null) {
      return null;
    }
    return toBoolean ? PlainValues.readBoolean(text) : Values.ofPlain(TimeText.parse(text));
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("merge_cast", children);
  }
}
