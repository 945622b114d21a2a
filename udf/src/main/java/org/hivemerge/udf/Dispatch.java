package org.hivemerge.udf;

import java.util.Collections;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils.PrimitiveGrouping;
import org.hivemerge.core.Api;
import org.hivemerge.core.timeline.Outcome;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;

/** The table function dispatch. */
@Description(
    name = "dispatch",
    value = "_FUNC_(new_hash, old_hash) - One row whose column action says what to do with a key.",
    extended =
        "The action is insert if old_hash is NULL, delete if new_hash is NULL, and otherwise update"
            + " or unchanged. There is no row if both are NULL. Both hashes are integers, as from"
            + " row_hash, or both are text, as from row_hash128.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(row_hash('new'), row_hash('old'));\n"
            + "  update")
@Api
public final class Dispatch extends GenericUDTF {
  private transient PrimitiveObjectInspector[] types = {};

  @Override
  public StructObjectInspector initialize(StructObjectInspector row) throws UDFArgumentException {
    Arguments arguments = new Arguments(this, row);
    arguments.requireCount(arguments.count() == 2, "two arguments");
    types = new PrimitiveObjectInspector[] {hash(arguments, 0), hash(arguments, 1)};
    PrimitiveGrouping newKind = kind(types[0]);
    PrimitiveGrouping oldKind = kind(types[1]);
    if (newKind != oldKind
        && newKind != PrimitiveGrouping.VOID_GROUP
        && oldKind != PrimitiveGrouping.VOID_GROUP) {
      throw arguments.wrong(1, "the same kind of hash as new_hash");
    }
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        Collections.singletonList("action"),
        Collections.singletonList(PrimitiveObjectInspectorFactory.javaStringObjectInspector));
  }

  @Override
  public void process(Object[] arguments) throws HiveException {
    Object newHash = HiveValues.plain(arguments[0], types[0]);
    Object oldHash = HiveValues.plain(arguments[1], types[1]);
    if (newHash != null || oldHash != null) {
      forward(new Object[] {Outcome.of(newHash, oldHash).label()});
    }
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return "dispatch";
  }

  private static PrimitiveObjectInspector hash(Arguments arguments, int position)
      throws UDFArgumentException {
    return arguments.primitive(
        position,
        "an integer or text hash",
        PrimitiveCategory.BYTE,
        PrimitiveCategory.SHORT,
        PrimitiveCategory.INT,
        PrimitiveCategory.LONG,
        PrimitiveCategory.STRING,
        PrimitiveCategory.VARCHAR,
        PrimitiveCategory.CHAR);
  }

  private static PrimitiveGrouping kind(PrimitiveObjectInspector type) {
    return PrimitiveObjectInspectorUtils.getPrimitiveGrouping(type.getPrimitiveCategory());
  }
}
