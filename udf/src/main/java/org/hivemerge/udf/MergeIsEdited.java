package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hive.common.util.BloomFilter;
import org.hivemerge.core.Api;
import org.hivemerge.udf.script.EditedHashes;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/**
 * The function merge_is_edited. Hive builds no bloom filter for the side of a join that it
 * broadcasts, so this one is built while the write compiles, and travels with its plan.
 */
@Description(
    name = "merge_is_edited",
    value =
        "_FUNC_(edits, hash) - False for most stored hashes that the running merge's table of edits lacks, and otherwise true.",
    extended =
        "Used by merge.hql.\n" + "Example:\n" + "  > SELECT _FUNC_('no merge', 7L);\n" + "  true")
@Api
public final class MergeIsEdited extends ShippedFunction {
  // Not transient: a copy that reaches a task must answer without a session.
  private @Nullable BloomFilter edited;

  private transient PrimitiveObjectInspector hashType =
      PrimitiveObjectInspectorFactory.javaLongObjectInspector;
  private final transient BooleanWritable result = new BooleanWritable();

  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    arguments.requireCount(arguments.count() == 2, "two arguments");
    hashType = arguments.primitive(1, "a BIGINT", PrimitiveCategory.LONG);
    SessionState session = SessionState.get();
    if (edited == null && session != null) {
      edited = EditedHashes.of(session, arguments.constantText(0));
    }
    return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object hash = arguments[1].get();
    result.set(
        edited == null
            || hash == null
            || edited.testLong(PrimitiveObjectInspectorUtils.getLong(hash, hashType)));
    return result;
  }

  @Override
  public void copyToNewInstance(Object copy) throws UDFArgumentException {
    super.copyToNewInstance(copy);
    ((MergeIsEdited) copy).edited = edited;
  }
}
