package org.hivemerge.udf;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.SparkValues;
import org.hivemerge.udf.values.ValueHasher;

/** What the two hash functions share: any arguments, encoded as one row. */
abstract class RowHashFunction extends GenericUDF {
  private transient ValueHasher[] writers = {};
  private transient RowEncoder row = new RowEncoder();

  abstract String name();

  abstract ObjectInspector resultType();

  abstract Object hash(RowEncoder encoded);

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    Arguments checked = new Arguments(name() + "(value, ...)", arguments);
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

  @Override
  public String getDisplayString(String[] children) {
    return getStandardDisplayString(name(), children);
  }
}
