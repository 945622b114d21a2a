package org.hivemerge.udf.conversion;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.hivemerge.core.columns.Boundaries;
import org.hivemerge.core.options.AsOf;
import org.hivemerge.core.options.EndUnit;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.options.TimeFormat;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.jspecify.annotations.Nullable;

/** The function merge_boundary. */
@Description(
    name = "merge_boundary",
    value =
        "_FUNC_(job, value, type, time_format, inclusive_end, open_end) - Converts between a table's starts and ends and plain times. The jobs are read_start, read_end, write_start, write_end and cut.",
    extended =
        "Used by merge.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('read_end', 20260228, 'INT', 'yyyyMMdd', 'day', '');\n"
            + "  2026-03-01")
public final class MergeBoundary extends GenericUDF {
  private transient PrimitiveObjectInspector valueType =
      PrimitiveObjectInspectorFactory.javaVoidObjectInspector;
  private transient Boundaries boundaries = new Boundaries(ColumnType.DATE, null, null, null);
  private transient String job = "";
  private transient ObjectInspectorConverters.Converter toResult = value -> value;

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    Arguments arguments =
        new Arguments(
            "merge_boundary(job, value, type, time_format, inclusive_end, open_end)", inspectors);
    arguments.requireCount(arguments.count() == 6, "six arguments");
    job = arguments.oneOf(0, "read_start", "read_end", "write_start", "write_end", "cut");
    valueType = arguments.primitive(1, "a start or an end");
    String format = arguments.constantText(3);
    String unit = arguments.constantText(4);
    String openEnd = arguments.constantText(5);
    boundaries =
        new Boundaries(
            ColumnType.parse(arguments.constantText(2)),
            format.isEmpty() ? null : new TimeFormat(format),
            unit.isEmpty() ? null : EndUnit.named(unit),
            openEnd.isEmpty() ? null : AsOf.parse(Option.OPEN_END, openEnd));
    // The exact type, because vectorized Hive 3 loses a result that is cast to a like type.
    ColumnType type = job.startsWith("write") ? boundaries.storedType() : boundaries.type();
    ObjectInspector result = HiveValues.writableOf(type.toString());
    toResult = HiveValues.fromPlain(type, result);
    return result;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    return toResult.convert(convert(HiveValues.plain(arguments[1].get(), valueType)));
  }

  private @Nullable Object convert(@Nullable Object value) {
    if (job.equals("write_end")) {
      return boundaries.writeEnd(value);
    }
    if (value == null) {
      return null;
    }
    switch (job) {
      case "read_start":
        return boundaries.readStart(value);
      case "read_end":
        return boundaries.readEnd(value);
      case "write_start":
        return boundaries.writeStart(value);
      default:
        return boundaries.cut(value);
    }
  }

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString("merge_boundary", children);
  }
}
