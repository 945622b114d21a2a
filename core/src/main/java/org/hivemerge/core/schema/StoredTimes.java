package org.hivemerge.core.schema;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Which dates and times a store gives back as they were written. */
public enum StoredTimes {
  ALL,
  /** Hive's ORC files give a few back as other ones. */
  ORC,
  /** Iceberg and Delta have no nanoseconds. */
  MICROSECONDS;

  /** Hive 4 stores earlier days in the Julian calendar, which lacks the ten before this one. */
  public static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);

  private static final LocalDate LAST_JULIAN_DAY = LocalDate.of(1582, 10, 4);

  /** ORC rounds the seconds towards 1970, and so takes a fraction of this one for the next's. */
  private static final LocalDateTime LAST_SECOND_OF_1969 =
      LocalDateTime.of(1969, 12, 31, 23, 59, 59);

  private static final long FIRST_SURE_DAY = FIRST_GREGORIAN_DAY.toEpochDay();

  /** Spares the question to any store, for a date in days since 1970. */
  public static boolean allKeepDay(long day) {
    return day >= FIRST_SURE_DAY;
  }

  /** The same for a wall-clock time without nanoseconds, by its second since 1970. */
  public static boolean allKeepSecond(long second) {
    return second >= TimeUnit.DAYS.toSeconds(FIRST_SURE_DAY) && second != -1;
  }

  /** Takes a plain value of any type. */
  public boolean keeps(@Nullable Object value) {
    if (this == MICROSECONDS && value instanceof LocalDateTime) {
      return ((LocalDateTime) value).get(ChronoField.NANO_OF_SECOND) % 1000 == 0;
    }
    return this != ORC || isKeptByOrc(value);
  }

  /** This holds for any writer of ORC, whatever its calendar. */
  public static boolean isMovedByOrc(LocalDateTime time) {
    return time.get(ChronoField.MILLI_OF_SECOND) > 0
        && time.withNano(0).equals(LAST_SECOND_OF_1969);
  }

  @Override
  public String toString() {
    return this == MICROSECONDS ? "a table without nanoseconds" : name();
  }

  private static boolean isKeptByOrc(@Nullable Object value) {
    if (value instanceof LocalDateTime) {
      LocalDateTime time = (LocalDateTime) value;
      return isKeptByOrc(time.toLocalDate()) && !isMovedByOrc(time);
    }
    if (value instanceof LocalDate) {
      LocalDate day = (LocalDate) value;
      return day.getYear() > 0
          && !(day.isAfter(LAST_JULIAN_DAY) && day.isBefore(FIRST_GREGORIAN_DAY));
    }
    return true;
  }
}
