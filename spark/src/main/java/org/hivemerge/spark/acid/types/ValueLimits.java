package org.hivemerge.spark.acid.types;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.spark.unsafe.types.UTF8String;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.spark.values.ExactTime;

/** Refuses the values that Hive would read back as other ones. */
public final class ValueLimits {

  private static final long FIRST_PLAIN_DAY = StoredTimes.FIRST_GREGORIAN_DAY.toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long SECONDS_PER_DAY = 86_400;

  private ValueLimits() {}

  public static void checkDay(long day, String column) {
    if (day > LAST_DAY
        || (day < FIRST_PLAIN_DAY && !StoredTimes.ORC.keeps(LocalDate.ofEpochDay(day)))) {
      throw lossy(column, LocalDate.ofEpochDay(day), "Hive would read it as another day.");
    }
  }

  public static void checkTime(long micros, String column) {
    long second = Math.floorDiv(micros, ExactTime.MICROS_PER_SECOND);
    checkDay(Math.floorDiv(second, SECONDS_PER_DAY), column);
    if (second < 0) {
      int nanos = (int) Math.floorMod(micros, ExactTime.MICROS_PER_SECOND) * 1000;
      LocalDateTime time = LocalDateTime.ofEpochSecond(second, nanos, ZoneOffset.UTC);
      if (!StoredTimes.ORC.keeps(time)) {
        throw lossy(column, time, "ORC would give it back as another time.");
      }
    }
  }

  public static void checkLength(UTF8String text, int longest, String column) {
    if (text.numBytes() > longest && text.trimRight().numChars() > longest) {
      throw lossy(column, text, "It has more than " + Messages.count(longest, "character") + ".");
    }
  }

  public static Refusal lossy(String column, Object value, String reason) {
    return Refusal.of(
        ErrorCode.MERGE_LOSSY_VALUE,
        "The column "
            + column
            + " cannot hold "
            + Messages.quote(value.toString())
            + ", and nothing was written. "
            + reason
            + " Change the value.");
  }
}
