package org.hivemerge.core.options;

import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.values.TimeText;
import org.jspecify.annotations.Nullable;

/** When a batch takes effect: a time or an integer, which the target's columns give a type. */
public final class AsOf {
  private static final DateTimeFormatter TIME_OF_DAY =
      DateTimeFormatter.ISO_LOCAL_TIME.withLocale(Locale.ROOT);

  private static final String NOT_SET = "is not set";

  private final String description;
  private final @Nullable LocalDateTime time;
  private final @Nullable BigInteger integer;

  private AsOf(String description, @Nullable LocalDateTime time, @Nullable BigInteger integer) {
    this.description = description;
    this.time = time;
    this.integer = integer;
  }

  static AsOf startOfRun(Instant start) {
    return new AsOf(NOT_SET, LocalDateTime.ofInstant(start, ZoneOffset.UTC), null);
  }

  static AsOf parse(String text) {
    String description = "is " + Messages.quote(text);
    if (text.matches("[+-]?\\d{1,30}")) {
      return new AsOf(description, null, new BigInteger(text));
    }
    LocalDateTime time = TimeText.parse(text);
    if (time == null || time.getYear() < 1 || time.getYear() > 9999) {
      throw Option.AS_OF.refuse(
          description
              + ", but must be a real date with the year first (2026-01-31), a time"
              + " (2026-01-31 06:30:00 or 2026-01-31T06:30Z) or an integer.");
    }
    return new AsOf(description, time, null);
  }

  /** The value for a DATE, TIMESTAMP or integer column. A DATE takes the day. */
  public String textFor(Column column) {
    ColumnType type = column.type();
    if (type.kind() == ColumnType.Kind.INTEGER) {
      if (integer == null
          || integer.abs().compareTo(BigInteger.valueOf(type.largestInteger())) > 0) {
        throw unsuited(column, "an integer that fits it");
      }
      return integer.toString();
    }
    if (time == null) {
      throw unsuited(column, "a date such as 2026-01-31, or a time");
    }
    String day = time.toLocalDate().toString();
    return type.kind() == ColumnType.Kind.DATE ? day : day + " " + TIME_OF_DAY.format(time);
  }

  /** The same value as a SQL literal, which is a BIGINT for any integer column. */
  public String literalFor(Column column) {
    String text = textFor(column);
    return column.type().kind() == ColumnType.Kind.INTEGER
        ? text + "L"
        : column.type() + " '" + text + "'";
  }

  /** The same for every spelling. It is empty for the default, which differs in each attempt. */
  String meaning() {
    return description.equals(NOT_SET) ? "" : String.valueOf(time == null ? integer : time);
  }

  private RuntimeException unsuited(Column column, String wanted) {
    return Option.AS_OF.refuse(
        description + ", but " + column + " is " + column.type() + ". Set it to " + wanted + ".");
  }
}
