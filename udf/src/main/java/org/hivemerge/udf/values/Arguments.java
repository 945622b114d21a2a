package org.hivemerge.udf.values;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentLengthException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentTypeException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.hive.session.SessionJar;

/** Checks a function's arguments while the statement compiles. */
public final class Arguments {
  static {
    // Every function comes here first.
    SessionJar.prepare();
  }

  private final String usage;
  private final List<ObjectInspector> inspectors;

  /** Takes a function whose description starts with its call form. */
  Arguments(Object function, ObjectInspector[] inspectors) {
    Description description = function.getClass().getAnnotation(Description.class);
    usage = description.value().split(" - ", 2)[0].replace("_FUNC_", description.name());
    this.inspectors = Arrays.asList(inspectors);
  }

  public Arguments(Object function, StructObjectInspector row) {
    this(
        function,
        row.getAllStructFieldRefs().stream()
            .map(field -> field.getFieldObjectInspector())
            .toArray(ObjectInspector[]::new));
  }

  public int count() {
    return inspectors.size();
  }

  public ObjectInspector get(int position) {
    return inspectors.get(position);
  }

  public ObjectInspector[] all() {
    return inspectors.toArray(new ObjectInspector[0]);
  }

  public void requireCount(boolean acceptable, String expected) throws UDFArgumentException {
    if (!acceptable) {
      throw new UDFArgumentLengthException(
          message("takes " + expected + ", but got " + count() + "."));
    }
  }

  /** Requires one of the given types, or any type that is not nested if none is given. */
  public PrimitiveObjectInspector primitive(
      int position, String expected, PrimitiveCategory... types) throws UDFArgumentException {
    if (get(position) instanceof PrimitiveObjectInspector) {
      PrimitiveObjectInspector primitive = (PrimitiveObjectInspector) get(position);
      PrimitiveCategory type = primitive.getPrimitiveCategory();
      if (types.length == 0
          || type == PrimitiveCategory.VOID
          || Arrays.asList(types).contains(type)) {
        return primitive;
      }
    }
    throw wrong(position, expected);
  }

  public PrimitiveObjectInspector text(int position) throws UDFArgumentException {
    return primitive(
        position,
        "a text",
        PrimitiveCategory.STRING,
        PrimitiveCategory.VARCHAR,
        PrimitiveCategory.CHAR);
  }

  /** Requires that no argument from this one on is nested. */
  public PrimitiveObjectInspector[] primitivesFrom(int first) throws UDFArgumentException {
    PrimitiveObjectInspector[] primitives = new PrimitiveObjectInspector[count() - first];
    for (int i = 0; i < primitives.length; i++) {
      primitives[i] = primitive(first + i, "a value that is not nested");
    }
    return primitives;
  }

  public String constantText(int position) throws UDFArgumentException {
    String expected = "a constant STRING";
    PrimitiveObjectInspector text = primitive(position, expected, PrimitiveCategory.STRING);
    Object value =
        text instanceof ConstantObjectInspector
            ? ((ConstantObjectInspector) text).getWritableConstantValue()
            : null;
    if (value == null) {
      throw wrong(position, expected);
    }
    return value.toString();
  }

  public UDFArgumentException wrong(int position, String expected) {
    String found = get(position).getTypeName();
    return new UDFArgumentTypeException(
        position,
        message(
            "needs " + expected + " as argument " + (position + 1) + ", but got " + found + "."));
  }

  private String message(String detail) {
    return ErrorCode.MERGE_BAD_OPTION.message(usage + " " + detail);
  }
}
