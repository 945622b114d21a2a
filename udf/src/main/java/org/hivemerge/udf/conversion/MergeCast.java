package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.hivemerge.core.Api;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_cast. */
@Description(
    name = "merge_cast",
    value =
        "_FUNC_(value, type) - Reads a text or a number as a number, a 'BOOLEAN', a 'DATE' or a 'TIMESTAMP' in UTC, or returns NULL.",
    extended =
        "Used by merge.hql.\n" + "Example:\n" + "  > SELECT _FUNC_('N', 'BOOLEAN');\n" + "  false")
@Api
public final class MergeCast extends ShippedFunction {
  private transient ColumnType type = ColumnType.TIMESTAMP;
  private transient ObjectInspectorConverters.Converter toResult = value -> value;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 2, "two arguments");
    arguments.primitive(0, "a text or a number");
    type = ColumnType.parse(arguments.constantText(1));
    if (!new Cast(ColumnType.STRING, new Column("result", type)).followsOwnRules()) {
      throw arguments.wrong(1, "'BOOLEAN', 'DATE', 'TIMESTAMP' or a type of numbers");
    }
    ObjectInspector result = HiveValues.writableOf(type.toString());
    toResult = HiveValues.fromPlain(type, result);
    return result;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object value = plain(arguments, 0);
    return value == null ? null : toResult.convert(PlainCasts.apply(value, type));
  }
}
