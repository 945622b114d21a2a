package org.hivemerge.udf.values;

import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** One of our functions. Its {@link Description} gives its name, and the call form for messages. */
public abstract class ShippedFunction extends GenericUDF {
  /** Checks the arguments, and returns the result's type. */
  protected abstract ObjectInspector initialize(Arguments arguments) throws UDFArgumentException;

  @Override
  public final ObjectInspector initialize(ObjectInspector[] inspectors)
      throws UDFArgumentException {
    return initialize(new Arguments(this, inspectors));
  }

  @Override
  public final String getDisplayString(String[] children) {
    return getStandardDisplayString(getClass().getAnnotation(Description.class).name(), children);
  }
}
