package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** The function merge_loss, with which a merge finds the values that its casts spoil. */
@Description(
    name = "merge_loss",
    value =
        "_FUNC_(label, original, cast, ...) - Describes the first cast that changed its value, or"
            + " returns NULL.",
    extended =
        "Used by merge.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('qty', '1.9', CAST('1.9' AS INT));\n"
            + "  qty cannot hold '1.9'")
public final class MergeLoss extends GenericUDF {
  private transient PrimitiveObjectInspector[] types = {};

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    Arguments arguments = new Arguments("merge_loss(label, original, cast, ...)", inspectors);
    int count = arguments.count();
    arguments.requireCount(count > 0 && count % 3 == 0, "three arguments for each cast");
    for (int label = 0; label < count; label += 3) {
      arguments.primitive(label, "a STRING", PrimitiveCategory.STRING);
    }
    types = arguments.primitivesFrom(0);
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int i = 0; i < types.length; i += 3) {
      Object original = Values.plain(arguments[i + 1].get(), types[i + 1]);
      Object cast = Values.plain(arguments[i + 2].get(), types[i + 2]);
      boolean padded = types[i + 2].getPrimitiveCategory() == PrimitiveCategory.CHAR;
      if (!PlainValues.survived(padded ? PlainValues.unpadded(original) : original, cast)) {
        Object label = Values.plain(arguments[i].get(), types[i]);
        return new Text(label + " cannot hold " + PlainValues.show(original));
      }
    }
    return null;
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("merge_loss", children);
  }
}
