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
import org.hivemerge.core.sidetables.SourceRowJson;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_field. */
@Description(
    name = "merge_field",
    value =
        "_FUNC_(json, name, type) - Reads one field of a rejected row as a plain type, or returns NULL if that would lose anything.",
    extended =
        "Used by erase.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(merge_json(named_struct('id', '12')), 'id', 'INT');\n"
            + "  12")
@Api
public final class MergeField extends ShippedFunction {
  private transient String name = "";
  private transient ColumnType type = ColumnType.STRING;
  private transient ObjectInspectorConverters.Converter toResult = value -> value;

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 3, "three arguments");
    arguments.text(0);
    name = arguments.constantText(1);
    type = ColumnType.parse(arguments.constantText(2));
    if (!new Cast(ColumnType.STRING, new Column(name, type)).isPossible()) {
      throw arguments.wrong(2, "a type to which a text can be cast");
    }
    ObjectInspector result = HiveValues.writableOf(type.toString());
    toResult = HiveValues.fromPlain(type, result);
    return result;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object row = plain(arguments, 0);
    return row == null ? null : toResult.convert(SourceRowJson.valueOf(row.toString(), name, type));
  }
}
