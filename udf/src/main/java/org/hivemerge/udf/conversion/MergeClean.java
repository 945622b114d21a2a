package org.hivemerge.udf.conversion;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.core.values.CellText;
import org.hivemerge.core.values.Cleaning;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.CellCodec;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_clean. */
@Description(
    name = "merge_clean",
    value =
        "_FUNC_(text, trim, blank_is_null) - Drops the white space around a text, and turns empty text into NULL, as asked.",
    extended =
        "Used by merge.hql.\n" + "Example:\n" + "  > SELECT _FUNC_(' a ', true, true);\n" + "  a")
@Api
public final class MergeClean extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 3, "three arguments");
    arguments.text(0);
    arguments.primitive(1, "a BOOLEAN", PrimitiveCategory.BOOLEAN);
    arguments.primitive(2, "a BOOLEAN", PrimitiveCategory.BOOLEAN);
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object value = arguments[0].get();
    String text = (String) HiveValues.plain(value, (PrimitiveObjectInspector) typeOf(0));
    String cleaned =
        text == null ? null : new Cleaning(is(arguments, 1), is(arguments, 2)).apply(text);
    if (text == null || cleaned == null) {
      return null;
    }
    // What stays is cut from the bytes, which need not be UTF-8.
    byte[] bytes = CellText.bytesOf(Objects.requireNonNull(CellCodec.encode(value, typeOf(0))));
    int start = cleaned.isEmpty() ? 0 : text.indexOf(cleaned);
    int before = text.substring(0, start).getBytes(UTF_8).length;
    int after = text.substring(start + cleaned.length()).getBytes(UTF_8).length;
    return new Text(Arrays.copyOfRange(bytes, before, bytes.length - after));
  }

  private boolean is(DeferredObject[] arguments, int position) throws HiveException {
    return Boolean.TRUE.equals(plain(arguments, position));
  }
}
