package org.hivemerge.udf;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.ShippedFunction;
import org.hivemerge.udf.values.SparkValues;
import org.hivemerge.udf.values.ValueHasher;

/** What the two hash functions share: any arguments, encoded as one row. */
abstract class RowHashFunction extends ShippedFunction {
  private transient ValueHasher[] writers = {};
  private transient RowEncoder row = new RowEncoder();

  abstract ObjectInspector resultType();

  abstract Object hash(RowEncoder encoded);

  @Override
  protected ObjectInspector initialize(Arguments checked) throws UDFArgumentException {
    ObjectInspector[] arguments = checked.all();
    checked.requireCount(arguments.length > 0, "at least one argument");
    for (int i = 0; i < arguments.length; i++) {
      if (SparkValues.losesValueOf(arguments[i])) {
        throw checked.wrong(i, "a column, because Spark passes a constant interval as NULL,");
      }
    }
    writers = Arrays.stream(arguments).map(ValueHasher::new).toArray(ValueHasher[]::new);
    row = new RowEncoder();
    return resultType();
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    row.startRow();
    for (int i = 0; i < writers.length; i++) {
      writers[i].write(arguments[i].get(), row);
    }
    return hash(row);
  }
}
