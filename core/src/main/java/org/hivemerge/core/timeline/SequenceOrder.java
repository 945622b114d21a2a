package org.hivemerge.core.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an event's sequence values as one ASCII text that sorts as they do. Side tables hold such
 * texts, so the encoding is frozen. docs/guides/events.md describes it.
 */
public final class SequenceOrder {
  /** Ends each value, and sorts before any digit. */
  private static final char END = '.';

  /** Sorts after anything that can follow a value. */
  private static final char LAST = '~';

  /** Follows the order of an event whose version starts at first_from. */
  public static final String STARTS_EARLY = "!";

  private static final int EXPONENT_OFFSET = 5000;
  private static final int NANO_DIGITS = 9;
  private static final char[] HEX = "0123456789abcdef".toCharArray();

  private SequenceOrder() {}

  /** Takes values of the types in PlainValues. Returns null if one is NULL, NaN or infinite. */
  public static @Nullable String of(List<@Nullable Object> values) {
    StringBuilder order = new StringBuilder();
    for (Object value : values) {
      if (value == null
          || ((value instanceof Double || value instanceof Float)
              && !Double.isFinite(((Number) value).doubleValue()))) {
        return null;
      }
      order.append(before(value));
    }
    return order.toString();
  }

  /** No event with this first value sorts before the result. */
  public static String before(Object first) {
    if (first instanceof String) {
      return bytes(((String) first).getBytes(UTF_8));
    }
    return first instanceof byte[] ? bytes((byte[]) first) : number(asNumber(first));
  }

  /** Every event with this first value sorts before the result. */
  public static String after(Object first) {
    return before(first) + LAST;
  }

  /** The order of what a snapshot says of a key, once more, at the time of this earlier mark. */
  static String afterMark(String mark) {
    return mark + LAST;
  }

  /** Tells whether an order is a snapshot's, and not that of a source row. */
  static boolean isMark(String order) {
    return order.endsWith(String.valueOf(LAST));
  }

  /**
   * Tells whether two orders differ first in texts whose numbers would sort the other way, like
   * '10' and '9'.
   */
  static boolean sortsAgainstItsNumbers(String earlier, String later) {
    if (earlier.indexOf('T') < 0) {
      return false;
    }
    String[] first = earlier.split("\\.", -1);
    String[] second = later.split("\\.", -1);
    for (int i = 0; i < Math.min(first.length, second.length); i++) {
      if (!first[i].equals(second[i])) {
        return first[i].startsWith("T")
            && second[i].startsWith("T")
            && NumbersInText.areDescending(text(first[i]), text(second[i]));
      }
    }
    return false;
  }

  private static String text(String encoded) {
    byte[] bytes = new byte[encoded.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(encoded.substring(2 * i + 1, 2 * i + 3), HEX.length);
    }
    return new String(bytes, UTF_8);
  }

  private static BigDecimal asNumber(Object value) {
    if (value instanceof BigDecimal) {
      return (BigDecimal) value;
    }
    if (value instanceof Boolean) {
      return (Boolean) value ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof Number) {
      return new BigDecimal(((Number) value).doubleValue());
    }
    LocalDateTime time =
        value instanceof LocalDate ? ((LocalDate) value).atStartOfDay() : (LocalDateTime) value;
    Instant instant = time.toInstant(ZoneOffset.UTC);
    return BigDecimal.valueOf(instant.getEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano(), NANO_DIGITS));
  }

  private static String number(BigDecimal value) {
    if (value.signum() == 0) {
      return "O" + END;
    }
    BigDecimal size = value.abs().stripTrailingZeros();
    String digits =
        (EXPONENT_OFFSET + size.precision() - size.scale()) + size.unscaledValue().toString();
    if (value.signum() > 0) {
      return "P" + digits + END;
    }
    StringBuilder mirrored = new StringBuilder("N");
    digits.chars().forEach(digit -> mirrored.append((char) ('0' + '9' - digit)));
    // The colon follows 9, because here more digits mean a smaller number.
    return mirrored.append(':').append(END).toString();
  }

  private static String bytes(byte[] value) {
    StringBuilder hex = new StringBuilder("T");
    for (byte part : value) {
      hex.append(HEX[(part >> 4) & 0xf]).append(HEX[part & 0xf]);
    }
    return hex.append(END).toString();
  }
}
