package org.hivemerge.core.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * Rules on single values, given as Boolean, BigDecimal (any exact number), Float, Double, String,
 * byte[], LocalDate or LocalDateTime.
 */
public final class PlainValues {
  private static final List<String> TRUE_WORDS = Arrays.asList("true", "t", "yes", "y", "on", "1");
  private static final List<String> FALSE_WORDS =
      Arrays.asList("false", "f", "no", "n", "off", "0");

  private PlainValues() {}

  /**
   * Tells whether a cast kept a value's meaning. It judges the result that Hive gave instead of
   * predicting it, so it holds for the quirks of every version.
   */
  public static boolean survived(@Nullable Object original, @Nullable Object cast) {
    if (original == null || cast == null) {
      return original == null;
    }
    if (original instanceof byte[] && cast instanceof String) {
      return Arrays.equals((byte[]) original, ((String) cast).getBytes(UTF_8));
    }
    if (cast instanceof String) {
      return original.equals(cast);
    }
    if (cast instanceof LocalDate || cast instanceof LocalDateTime) {
      LocalDateTime time = asTime(original);
      return time != null && time.equals(asTime(cast));
    }
    if (original instanceof String && cast instanceof Boolean) {
      return cast.equals(readBoolean((String) original));
    }
    return sameNumber(asNumber(original), asNumber(cast));
  }

  /** Reads a truth value such as Y or off. Returns null for any other text. */
  public static @Nullable Boolean readBoolean(String text) {
    String word = text.trim().toLowerCase(Locale.ROOT);
    if (TRUE_WORDS.contains(word)) {
      return true;
    }
    return FALSE_WORDS.contains(word) ? Boolean.FALSE : null;
  }

  /**
   * Joins, groups and filters disagree on NaN and -0.0, so a key may hold them no more than NULL.
   */
  public static boolean isUnfitForKey(double number) {
    return Double.isNaN(number) || Double.compare(number, -0.0) == 0;
  }

  /** Drops the spaces at the end of a text, which mean nothing in a CHAR column. */
  public static @Nullable Object unpadded(@Nullable Object value) {
    if (!(value instanceof String)) {
      return value;
    }
    String text = (String) value;
    int length = text.length();
    while (length > 0 && text.charAt(length - 1) == ' ') {
      length--;
    }
    return text.substring(0, length);
  }

  /** Takes two values of one type of boundaries. */
  public static int compareTimes(Object a, Object b) {
    if (a instanceof LocalDate) {
      return ((LocalDate) a).compareTo((LocalDate) b);
    }
    return a instanceof BigDecimal
        ? ((BigDecimal) a).compareTo((BigDecimal) b)
        : ((LocalDateTime) a).compareTo((LocalDateTime) b);
  }

  /** Shows a value in a message. */
  public static String show(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (value instanceof String) {
      return Messages.quote((String) value);
    }
    if (value instanceof byte[]) {
      StringBuilder hex = new StringBuilder();
      for (byte b : (byte[]) value) {
        hex.append(String.format(Locale.ROOT, "%02x", b));
      }
      return "X" + Messages.quote(hex.toString());
    }
    return value instanceof BigDecimal
        ? ((BigDecimal) value).stripTrailingZeros().toPlainString()
        : value.toString();
  }

  /** Shows a key in a result, where its texts need no quotes. */
  public static String showKey(List<@Nullable Object> values) {
    return showKey(
        values,
        value ->
            value == null ? "NULL" : String.valueOf(PlainCasts.apply(value, ColumnType.STRING)));
  }

  /** Shows a key in a message: one value, or several in parentheses. */
  public static String showKey(
      List<@Nullable Object> values, Function<@Nullable Object, String> show) {
    String shown = values.stream().map(show).collect(Collectors.joining(", "));
    return values.size() == 1 ? shown : "(" + shown + ")";
  }

  static @Nullable LocalDateTime asTime(Object value) {
    if (value instanceof String) {
      return TimeText.parse((String) value);
    }
    if (value instanceof LocalDate) {
      return ((LocalDate) value).atStartOfDay();
    }
    return value instanceof LocalDateTime ? (LocalDateTime) value : null;
  }

  static @Nullable Number asNumber(Object value) {
    if (value instanceof Boolean) {
      return (Boolean) value ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof String) {
      String text = ((String) value).trim();
      try {
        return text.endsWith("NaN") || text.endsWith("Infinity")
            ? (Number) Double.valueOf(text)
            : new BigDecimal(text);
      } catch (NumberFormatException notANumber) {
        return null;
      }
    }
    return value instanceof Number ? (Number) value : null;
  }

  private static boolean sameNumber(@Nullable Number original, @Nullable Number cast) {
    if (original == null || cast == null) {
      return false;
    }
    if (original instanceof BigDecimal) {
      return cast instanceof BigDecimal
          ? ((BigDecimal) original).compareTo((BigDecimal) cast) == 0
          : spells((BigDecimal) original, cast);
    }
    if (cast instanceof BigDecimal) {
      return Double.isFinite(original.doubleValue())
          && (printed(original).compareTo((BigDecimal) cast) == 0
              || new BigDecimal(original.doubleValue()).compareTo((BigDecimal) cast) == 0);
    }
    return Double.compare(original.doubleValue(), cast.doubleValue()) == 0
        || (Double.isFinite(original.doubleValue()) && spells(printed(original), cast));
  }

  /**
   * Few decimal fractions are exact in binary. The digits spell the Float or Double if they read as
   * it, and it gives those same digits back: 0.1 does, and 16777217 as a Float does not.
   */
  private static boolean spells(BigDecimal digits, Number binary) {
    double read = binary instanceof Float ? digits.floatValue() : digits.doubleValue();
    if (!Double.isFinite(read) || read != binary.doubleValue()) {
      return false;
    }
    BigDecimal stripped = digits.stripTrailingZeros();
    BigDecimal exact = new BigDecimal(read);
    // A whole number that is written out, with no exponent for its zeros, means every digit.
    if (digits.scale() >= 0 && stripped.scale() <= 0) {
      return exact.compareTo(digits) == 0;
    }
    return printed(binary).compareTo(digits) == 0
        || exact.round(new MathContext(stripped.precision())).compareTo(digits) == 0;
  }

  private static BigDecimal printed(Number binary) {
    return new BigDecimal(binary.toString());
  }
}
