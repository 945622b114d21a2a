package org.hivemerge.core.options;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Messages;
import org.jspecify.annotations.Nullable;

/** How a text or an integer spells a time: the year first, and each field at a fixed width. */
public final class TimeFormat implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String GAP = "(?:[-/.:_ ]|'T'|T)?";
  private static final Pattern SHAPE =
      Pattern.compile(
          String.format(
              "yyyy%sMM%1$sdd(%1$sHH%1$smm%1$sss(?:[.,]?(SSS|SSSSSS|SSSSSSSSS))?)?", GAP));

  private final String pattern;
  private final transient DateTimeFormatter formatter;
  private final ChronoUnit precision;

  /**
   * Refuses any other pattern, such as one with YYYY for the year of a week or mm for the month.
   */
  public TimeFormat(String pattern) {
    Matcher shape = SHAPE.matcher(pattern);
    if (!shape.matches()) {
      throw Option.TIME_FORMAT.refuse(
          "is "
              + Messages.quote(pattern)
              + ", but must be like yyyy-MM-dd, yyyyMMdd, yyyy-MM-dd HH:mm:ss or yyyy-MM-dd HH:mm:ss.SSS, in just that letter case.");
    }
    this.pattern = pattern.replace("'", "");
    String fraction = Objects.toString(shape.group(2), "");
    // Java 8 cannot parse a pattern whose fraction follows the seconds directly.
    DateTimeFormatterBuilder fields =
        new DateTimeFormatterBuilder()
            .appendPattern(
                this.pattern.replace("yyyy", "uuuu").replace("T", "'T'").replace("S", ""));
    if (fraction.isEmpty()) {
      precision = shape.group(1) == null ? ChronoUnit.DAYS : ChronoUnit.SECONDS;
    } else {
      ChronoField field =
          fraction.equals("SSS")
              ? ChronoField.MILLI_OF_SECOND
              : fraction.equals("SSSSSS")
                  ? ChronoField.MICRO_OF_SECOND
                  : ChronoField.NANO_OF_SECOND;
      fields.appendValue(field, fraction.length());
      precision = (ChronoUnit) field.getBaseUnit();
    }
    formatter = fields.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);
  }

  public ChronoUnit precision() {
    return precision;
  }

  /** The characters of each value. */
  public int length() {
    return pattern.length();
  }

  public boolean isDigitsOnly() {
    return pattern.matches("[yMdHmsS]+");
  }

  /** A regular expression that nearly only the times of this format match. */
  public String shape() {
    return pattern
        .replace(".", "[.]")
        .replace("MM", "(0[1-9]|1[0-2])")
        .replace("dd", "(0[1-9]|[12][0-9]|3[01])")
        .replaceAll("[yHmsS]", "[0-9]");
  }

  public String spell(LocalDateTime time) {
    return formatter.format(time);
  }

  /** Returns null for a text of another form. */
  public @Nullable LocalDateTime read(String text) {
    try {
      return precision == ChronoUnit.DAYS
          ? LocalDate.parse(text, formatter).atStartOfDay()
          : LocalDateTime.parse(text, formatter);
    } catch (DateTimeException otherForm) {
      return null;
    }
  }

  @Override
  public String toString() {
    return pattern;
  }

  private Object readResolve() {
    return new TimeFormat(pattern);
  }
}
