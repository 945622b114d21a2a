package org.hivemerge.udf;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.core.hash.RowEncoder;

/** The function row_hash128. */
@Description(
    name = "row_hash128",
    value =
        "_FUNC_(value, ...) - A stable 128-bit hash of the values, as 32 hex digits. Never NULL.",
    extended =
        "Follows the rules of row_hash. Use it for identifiers that must be unique across a whole"
            + " table.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_(1, 'a');\n"
            + "  28d7bbed1b822ce8c9a6fa69f92d3c3f")
@Api
public final class RowHash128 extends RowHashFunction {
  private final transient Text result = new Text();

  @Override
  ObjectInspector resultType() {
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  Object hash(RowEncoder encoded) {
    result.set(encoded.hash128());
    return result;
  }
}
