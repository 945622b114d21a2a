package org.hivemerge.core.options;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.StoredTimes;
import org.hivemerge.core.values.PlainCasts;
import org.hivemerge.core.values.TimeText;
import org.jspecify.annotations.Nullable;

/** A point in a history: a time or an integer, which the target's columns give a type. */
public final class AsOf implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String NOT_SET = "is not set";

  private final Option option;
  private final String description;
  private final @Nullable LocalDateTime time;
  private final @Nullable BigInteger integer;

  private AsOf(
      Option option,
      String description,
      @Nullable LocalDateTime time,
      @Nullable BigInteger integer) {
    this.option = option;
    this.description = description;
    this.time = time;
    this.integer = integer;
  }

  static AsOf startOfRun(Instant start) {
    return new AsOf(Option.AS_OF, NOT_SET, LocalDateTime.ofInstant(start, ZoneOffset.UTC), null);
  }

  public static AsOf parse(Option option, String text) {
    String description = "is " + Messages.quote(text);
    if (text.matches("[+-]?\\d{1,30}")) {
      return new AsOf(option, description, null, new BigInteger(text));
    }
    LocalDateTime time = TimeText.parse(text);
    if (time == null || time.getYear() < 1 || time.getYear() > 9999) {
      throw option.refuse(
          description
              + ", but must be a real date with the year first (2026-01-31), a time"
              + " (2026-01-31 06:30:00 or 2026-01-31T06:30Z) or an integer.");
    }

    return new AsOf(option, description, time, null);
  }

  /** A plain value as an option would spell it. */
  public static String textOf(Object time) {
    return PlainCasts.print(time).replaceFirst(" 00:00:00$", "");
  }

  /**
   * The exact value, as a BigDecimal for a column of numbers and a LocalDateTime for one of times.
   */
  public Object valueFor(Column column) {
    ColumnType type = column.type();
    if (type.isTime()) {
      if (time == null) {
        throw unsuited(column, "a date such as 2026-01-31, or a time");
      }
      return time;
    }
    if (integer == null
        || (type.kind() == ColumnType.Kind.INTEGER
            && integer.abs().compareTo(BigInteger.valueOf(type.largestInteger())) > 0)) {
      throw unsuited(column, "an integer that fits it");
    }
    return new BigDecimal(integer);
  }

  public void requireKeptBy(StoredTimes store) {
    if (!store.keeps(time)) {
      throw Refusal.of(
          ErrorCode.MERGE_LOSSY_CAST,
          option
              + " "
              + description
              + ", which "
              + store
              + " would store as another time. Choose another.");
    }
  }

  /** The exact value, where no column gives it a type. */
  public Object value() {
    return time == null ? new BigDecimal(Objects.requireNonNull(integer)) : time;
  }

  /** The value for a DATE, TIMESTAMP or integer column. A DATE takes the day. */
  public String textFor(Column column) {
    Object value = valueFor(column);
    return PlainCasts.print(
        column.type().kind() == ColumnType.Kind.DATE
            ? ((LocalDateTime) value).toLocalDate()
            : value);
  }

  /** Drops what is finer than the unit. An integer stays as it is. */
  public AsOf cutTo(ChronoUnit unit) {
    return time == null ? this : new AsOf(option, description, time.truncatedTo(unit), null);
  }

  /** Compares the two as the column would hold them. */
  public boolean isBefore(AsOf other, Column column) {
    return column.type().isTime()
        ? textFor(column).compareTo(other.textFor(column)) < 0
        : ((BigDecimal) valueFor(column)).compareTo((BigDecimal) other.valueFor(column)) < 0;
  }

  /** Compares the two exactly. A time and an integer have no order. */
  public boolean isBefore(AsOf other) {
    return time != null
        ? other.time != null && time.isBefore(other.time)
        : other.integer != null && Objects.requireNonNull(integer).compareTo(other.integer) < 0;
  }

  /** Tells whether this is only the time at which the script began. */
  public boolean isDefault() {
    return description.equals(NOT_SET);
  }

  /**
   * Takes the plain value of a DATE, a TIMESTAMP or an integer. A DATE is compared with this day.
   */
  public boolean isReachedBy(Object boundary) {
    if (boundary instanceof BigDecimal) {
      return ((BigDecimal) boundary).compareTo(new BigDecimal(Objects.requireNonNull(integer)))
          >= 0;
    }
    LocalDateTime moment = Objects.requireNonNull(time);
    return boundary instanceof LocalDate
        ? !((LocalDate) boundary).isBefore(moment.toLocalDate())
        : !((LocalDateTime) boundary).isBefore(moment);
  }

  /** The same for every spelling. It is empty for the default, which differs in each attempt. */
  String meaning() {
    return isDefault() ? "" : String.valueOf(time == null ? integer : time);
  }

  private RuntimeException unsuited(Column column, String wanted) {
    return option.refuse(
        description + ", but " + column + " is " + column.type() + ". Set it to " + wanted + ".");
  }
}
