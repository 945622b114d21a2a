package org.hivemerge.core.values;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** The text that stands for one of the {@link PlainValues} in {@link Cells}. It is frozen. */
public final class CellText {
  private CellText() {}

  /** Text need not be UTF-8, so each byte becomes one character. */
  public static String ofBytes(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  public static byte[] bytesOf(String text) {
    return text.getBytes(ISO_8859_1);
  }

  public static String of(Object value) {
    if (value instanceof Float || value instanceof Double) {
      // Each JDK has its own decimal digits for some of these.
      return Double.toHexString(((Number) value).doubleValue());
    }
    if (value instanceof BigDecimal) {
      // A column may be given a greater scale, and its values stay the same.
      return PlainCasts.print(((BigDecimal) value).stripTrailingZeros());
    }
    return ofBytes(
        value instanceof byte[] ? (byte[]) value : PlainCasts.print(value).getBytes(UTF_8));
  }

  /** The reverse, for a type that is not nested. */
  public static @Nullable Object read(String text, ColumnType type) {
    // No cast reads a year before 1 or after 9999.
    if (type.isTime()
        && (text.startsWith("+") || text.startsWith("-") || text.startsWith("0000"))) {
      return PlainCasts.apply(
          text.contains(" ") ? LocalDateTime.parse(text.replace(' ', 'T')) : LocalDate.parse(text),
          type);
    }
    switch (type.kind()) {
      case BINARY:
        return bytesOf(text);
      case FLOATING:
        return PlainCasts.apply(Double.valueOf(text), type);
      default:
        return PlainCasts.apply(new String(bytesOf(text), UTF_8), type);
    }
  }
}
