package org.hivemerge.udf.values;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.jspecify.annotations.Nullable;

/** One of our functions. Its {@link Description} gives its name, and the call form for messages. */
public abstract class ShippedFunction extends GenericUDF {
  private transient ObjectInspector[] types = {};

  /** Checks the arguments, and returns the result's type. */
  protected abstract ObjectInspector initialize(Arguments arguments) throws UDFArgumentException;

  @Override
  public final ObjectInspector initialize(ObjectInspector[] inspectors)
      throws UDFArgumentException {
    types = inspectors.clone();
    return initialize(new Arguments(this, inspectors));
  }

  @Override
  public final String getDisplayString(String[] children) {
    return getStandardDisplayString(getClass().getAnnotation(Description.class).name(), children);
  }

  protected final ObjectInspector typeOf(int position) {
    return types[position];
  }

  /** Takes the position of an argument that is not nested. */
  protected final @Nullable Object plain(DeferredObject[] arguments, int position)
      throws HiveException {
    return HiveValues.plain(arguments[position].get(), (PrimitiveObjectInspector) types[position]);
  }

  protected final List<@Nullable Object> plainFrom(DeferredObject[] arguments, int first)
      throws HiveException {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = first; i < arguments.length; i++) {
      values.add(plain(arguments, i));
    }
    return values;
  }
}
