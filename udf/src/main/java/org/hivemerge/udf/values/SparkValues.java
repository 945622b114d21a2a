package org.hivemerge.udf.values;

import java.lang.reflect.Field;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveIntervalDayTimeObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveIntervalYearMonthObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.WritableConstantHiveDecimalObjectInspector;
import org.hivemerge.core.hash.RowEncoder;
import org.hivemerge.udf.values.ValueHasher.NotNull;
import org.jspecify.annotations.Nullable;

/** Reads the types that Spark, through the Hive 2.3 inside it, passes differently from Hive. */
public final class SparkValues {
  private static final boolean ON_HIVE_2 =
      PrimitiveObjectInspectorFactory.javaTimestampObjectInspector.getJavaPrimitiveClass()
          == Timestamp.class;
  private static final long SECONDS_IN_A_DAY = 86_400;

  private SparkValues() {}

  /** Returns null on Hive 3 and later, and for a type that needs no care. */
  public static @Nullable NotNull writerOf(PrimitiveObjectInspector type) {
    if (!ON_HIVE_2) {
      return null;
    }
    switch (type.getPrimitiveCategory()) {
      case DATE:
        return date(type);
      case TIMESTAMP:
        return timestamp(type);
      case DECIMAL:
        return SparkValues::putDecimal;
      default:
        return null;
    }
  }

  private static NotNull date(PrimitiveObjectInspector type) {
    Calendar calendar = new GregorianCalendar();
    return (value, row) -> {
      calendar.setTime((Date) type.getPrimitiveJavaObject(value));
      row.putDate(Math.toIntExact(epochDay(calendar)));
    };
  }

  private static NotNull timestamp(PrimitiveObjectInspector type) {
    Calendar calendar = new GregorianCalendar();
    return (value, row) -> {
      Timestamp time = (Timestamp) type.getPrimitiveJavaObject(value);
      calendar.setTime(time);
      int minutes = calendar.get(Calendar.HOUR_OF_DAY) * 60 + calendar.get(Calendar.MINUTE);
      int seconds = minutes * 60 + calendar.get(Calendar.SECOND);
      row.putTimestamp(epochDay(calendar) * SECONDS_IN_A_DAY + seconds, time.getNanos());
    };
  }

  /**
   * Spark picks the java.sql value that reads like its own in the JVM's zone, and in the Julian
   * calendar before 1582. So the fields count, and the milliseconds do not.
   */
  private static long epochDay(Calendar calendar) {
    int yearOfEra = calendar.get(Calendar.YEAR);
    int year = calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - yearOfEra : yearOfEra;
    // Counted from the first, because some Julian leap days are no LocalDate.
    LocalDate firstOfMonth = LocalDate.of(year, calendar.get(Calendar.MONTH) + 1, 1);
    return firstOfMonth.toEpochDay() + calendar.get(Calendar.DAY_OF_MONTH) - 1;
  }

  /**
   * Spark 3.5 declares every decimal as DECIMAL(38,18). The inspector would round a finer value,
   * and turn a larger one into NULL, so the value is read without it.
   */
  private static void putDecimal(Object value, RowEncoder row) {
    HiveDecimal decimal =
        value instanceof HiveDecimal
            ? (HiveDecimal) value
            : ((HiveDecimalWritable) value).getHiveDecimal();
    row.putDecimal(decimal.bigDecimalValue());
  }

  /**
   * Returns the value of a decimal constant in Spark, or else null. What Spark passes for one has
   * been through the inspector already, and only a private field still holds all of its digits.
   */
  public static @Nullable Object unroundedConstant(ObjectInspector type) {
    if (!ON_HIVE_2 || !(type instanceof WritableConstantHiveDecimalObjectInspector)) {
      return null;
    }
    try {
      Field value = WritableConstantHiveDecimalObjectInspector.class.getDeclaredField("value");
      value.setAccessible(true);
      return value.get(type);
    } catch (ReflectiveOperationException unreadable) {
      throw new IllegalStateException("The row hash cannot read a decimal constant.", unreadable);
    }
  }

  /** Spark passes NULL for every interval constant, which would give a wrong hash in silence. */
  public static boolean losesValueOf(ObjectInspector type) {
    return ON_HIVE_2
        && type instanceof ConstantObjectInspector
        && (type instanceof HiveIntervalYearMonthObjectInspector
            || type instanceof HiveIntervalDayTimeObjectInspector)
        && ((ConstantObjectInspector) type).getWritableConstantValue() == null;
  }
}
