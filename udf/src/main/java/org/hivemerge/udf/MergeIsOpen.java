package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.hivemerge.core.Api;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.udf.script.OpenEnd;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The function merge_is_open. It is not deterministic, because the same query has another result
 * under another merge.open_end, and so Hive must not cache that.
 */
@Description(
    name = "merge_is_open",
    value =
        "_FUNC_(table, valid_to, key, ...) - Whether a row of that table is open, given its"
            + " merge.open_end, and has no NULL in its key.",
    extended =
        "Used by repair.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('dw.customer', NULL, 7);\n"
            + "  true")
@UDFType(deterministic = false)
@Api
public final class MergeIsOpen extends ShippedFunction {
  private static final int END = 1;

  // Not transient: a copy that reaches a task must answer without a session.
  private boolean lookedUp;
  private @Nullable String openEndText;

  private transient @Nullable AsOf openEnd;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() > END + 1, "at least three arguments");
    PrimitiveObjectInspector end = arguments.primitive(END, "a version's end, or NULL");
    if (!lookedUp && end.getPrimitiveCategory() != PrimitiveCategory.VOID) {
      openEndText =
          OpenEnd.of(
              SessionState.get(), arguments.constantText(0), ColumnType.parse(end.getTypeName()));
      lookedUp = true;
    }
    openEnd =
        openEndText == null || ColumnType.parse(end.getTypeName()).kind() == ColumnType.Kind.TEXT
            ? null
            : AsOf.parse(Option.OPEN_END, openEndText);
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    for (int key = END + 1; key < arguments.length; key++) {
      if (arguments[key].get() == null) {
        return new BooleanWritable(false);
      }
    }
    Object end = plain(arguments, END);
    if (end instanceof String && openEndText != null) {
      // Each time_format sorts as its times do.
      return new BooleanWritable(((String) end).compareTo(openEndText) >= 0);
    }
    return new BooleanWritable(end == null || (openEnd != null && openEnd.isReachedBy(end)));
  }
}
