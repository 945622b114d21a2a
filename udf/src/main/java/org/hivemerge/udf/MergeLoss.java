package org.hivemerge.udf;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.common.type.TimestampTZ;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;
import org.hivemerge.core.Api;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.values.Losses;
import org.hivemerge.udf.values.Arguments;
import org.hivemerge.udf.values.HiveValues;
import org.hivemerge.udf.values.ShippedFunction;
import org.jspecify.annotations.Nullable;

/** The function merge_loss, with which a merge finds the values that its casts spoil. */
@Description(
    name = "merge_loss",
    value =
        "_FUNC_(label, original, cast, ...) - Describes each value that its cast or ORC changes, one on a line, or"
            + " returns NULL.",
    extended =
        "Used by merge.hql.\n"
            + "Example:\n"
            + "  > SELECT _FUNC_('qty', '1.9', CAST('1.9' AS INT));\n"
            + "  qty cannot hold '1.9'")
@Api
public final class MergeLoss extends ShippedFunction {
  @Override
  protected ObjectInspector initialize(Arguments arguments) throws UDFArgumentException {
    int count = arguments.count();
    arguments.requireCount(count > 0 && count % 3 == 0, "three arguments for each cast");
    for (int label = 0; label < count; label += 3) {
      arguments.primitive(label, "a STRING", PrimitiveCategory.STRING);
      if (!arguments.get(label + 1).getTypeName().equals(arguments.get(label + 2).getTypeName())) {
        arguments.primitive(label + 1, "a value that is not nested");
        arguments.primitive(label + 2, "a value that is not nested");
      }
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public @Nullable Object evaluate(DeferredObject[] arguments) throws HiveException {
    List<String> losses = new ArrayList<>(0);
    for (int i = 0; i < arguments.length; i += 3) {
      Object cast = arguments[i + 2].get();
      ObjectInspector type = typeOf(i + 2);
      Object lost = null;
      if (type instanceof PrimitiveObjectInspector) {
        lost = spoiltByCast(plain(arguments, i + 1), cast, (PrimitiveObjectInspector) type);
      }
      if (lost == null) {
        lost = firstChangedByOrc(cast, type);
      }
      if (lost != null) {
        losses.add(Losses.ofValue(String.valueOf(plain(arguments, i)), lost));
      }
    }
    return losses.isEmpty() ? null : new Text(Losses.join(losses));
  }

  /** Returns null if ORC keeps all the dates and times in a value of any type. */
  private static @Nullable Object firstChangedByOrc(@Nullable Object value, ObjectInspector type) {
    if (value == null) {
      return null;
    }
    if (type instanceof PrimitiveObjectInspector) {
      Object time = timeOf(value, (PrimitiveObjectInspector) type);
      return StoredTimes.ORC.keeps(time) ? null : time;
    }
    List<@Nullable Object> changed = new ArrayList<>();
    HiveValues.forEachPart(
        value, type, (part, itsType) -> changed.add(firstChangedByOrc(part, itsType)));
    return changed.stream().filter(Objects::nonNull).findFirst().orElse(null);
  }

  private static @Nullable Object timeOf(Object value, PrimitiveObjectInspector type) {
    PrimitiveCategory category = type.getPrimitiveCategory();
    if (category == PrimitiveCategory.DATE || category == PrimitiveCategory.TIMESTAMP) {
      return HiveValues.plain(value, type);
    }
    TimestampTZ instant =
        category == PrimitiveCategory.TIMESTAMPLOCALTZ
            ? (TimestampTZ) type.getPrimitiveJavaObject(value)
            : null;
    return instant == null
        ? null
        : LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNanos(), ZoneOffset.UTC);
  }

  private static @Nullable Object spoiltByCast(
      @Nullable Object original, @Nullable Object cast, PrimitiveObjectInspector type) {
    boolean padded = type.getPrimitiveCategory() == PrimitiveCategory.CHAR;
    return Losses.isSpoiltByCast(original, HiveValues.plain(cast, type), padded) ? original : null;
  }
}
