package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;
import org.hivemerge.core.Api;
import org.hivemerge.core.hash.RowEncoder;

/** The function row_hash. */
@Description(
    name = "row_hash",
    value = "_FUNC_(value, ...) - A stable 64-bit hash of the values, as a BIGINT. Never NULL.",
    extended =
        "Takes values of any type, or *. NULL, '' and 0 hash differently. Widening a type or"
            + " appending NULLs leaves the hash alone.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(1, 'a');\n"
            + "  1634828803510323532")
@Api
public final class RowHash extends RowHashFunction {
  private final transient LongWritable result = new LongWritable();

  @Override
  ObjectInspector resultType() {
    return PrimitiveObjectInspectorFactory.writableLongObjectInspector;
  }

  @Override
  Object hash(RowEncoder encoded) {
    result.set(encoded.hash64());
    return result;
  }
}
