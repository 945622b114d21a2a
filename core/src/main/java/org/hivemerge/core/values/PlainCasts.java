package org.hivemerge.core.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * Casts one of the {@link PlainValues}, for every engine. The result may have lost something, as
 * 1.9 does as an integer. {@link Losses} tells.
 */
public final class PlainCasts {
  /** No type has more digits, and rounding a number such as 1e999999999 would never end. */
  private static final int MOST_DIGITS = 38;

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  private PlainCasts() {}

  /** Returns null if the type has no value like it. */
  public static @Nullable Object apply(Object value, ColumnType to) {
    switch (to.kind()) {
      case TEXT:
        return cut(value instanceof byte[] ? new String((byte[]) value, UTF_8) : print(value), to);
      case BINARY:
        return value instanceof String ? ((String) value).getBytes(UTF_8) : value;
      case DATE:
      case TIMESTAMP:
        LocalDateTime time = PlainValues.asTime(value);
        return time == null || to.kind() == ColumnType.Kind.TIMESTAMP ? time : time.toLocalDate();
      default:
        if (value instanceof String && to.kind() == ColumnType.Kind.BOOLEAN) {
          return PlainValues.readBoolean((String) value);
        }
        Number number = PlainValues.asNumber(value);
        return number == null ? null : ofNumber(number, value, to);
    }
  }

  /** The text to which Hive casts a value. An exact number keeps its scale. */
  public static String print(Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value ? "TRUE" : "FALSE";
    }
    if (value instanceof BigDecimal) {
      return ((BigDecimal) value).toPlainString();
    }
    return value instanceof LocalDateTime ? TIME.format((LocalDateTime) value) : value.toString();
  }

  private static @Nullable Object cut(String text, ColumnType to) {
    String kept =
        text.length() <= to.size() || text.codePointCount(0, text.length()) <= to.size()
            ? text
            : text.substring(0, text.offsetByCodePoints(0, to.size()));
    return to.isPadded() ? PlainValues.unpadded(kept) : kept;
  }

  private static @Nullable Object ofNumber(Number number, Object given, ColumnType to) {
    if (to.kind() == ColumnType.Kind.BOOLEAN) {
      return number.doubleValue() != 0;
    }
    if (to.kind() == ColumnType.Kind.FLOATING) {
      // An exact number has no -0.
      int sign =
          number.doubleValue() == 0
                  && given instanceof String
                  && ((String) given).trim().startsWith("-")
              ? -1
              : 1;
      return to.size() == Float.SIZE
          ? (Object) (sign * number.floatValue())
          : (Object) (sign * number.doubleValue());
    }
    if (number instanceof BigDecimal) {
      return fit((BigDecimal) number, to);
    }
    if (!Double.isFinite(number.doubleValue())) {
      return null;
    }
    return fit(
        to.kind() == ColumnType.Kind.INTEGER
            ? new BigDecimal(number.doubleValue())
            : new BigDecimal(number.toString()),
        to);
  }

  private static @Nullable BigDecimal fit(BigDecimal number, ColumnType to) {
    long wholeDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || wholeDigits < -MOST_DIGITS) {
      return BigDecimal.ZERO.setScale(to.scale());
    }
    if (wholeDigits > MOST_DIGITS) {
      return null;
    }
    if (to.kind() == ColumnType.Kind.INTEGER) {
      BigDecimal whole = number.setScale(0, RoundingMode.DOWN);
      return whole.unscaledValue().bitLength() < to.size() ? whole : null;
    }
    BigDecimal rounded = number.setScale(to.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= to.size() ? rounded : null;
  }
}
