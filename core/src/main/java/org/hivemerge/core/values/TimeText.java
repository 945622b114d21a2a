package org.hivemerge.core.values;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates and times that have one meaning only: year first, as ISO 8601 and Hive write. It
 * goes character by character, because a pattern makes a merge with casts up to a third slower.
 */
public final class TimeText {
  private static final Pattern ZONE = Pattern.compile("[Zz]|[+-][\\d:]+|UTC|GMT|\\w+/[\\w/+-]+");
  private static final int NANO_DIGITS = 9;

  private final String text;
  private int at;

  private TimeText(String text) {
    this.text = text;
  }

  /**
   * Returns the time, converted to UTC if the text has a zone, and midnight for a date. Returns
   * null for any other text, and for a day that the calendar lacks.
   */
  public static @Nullable LocalDateTime parse(String text) {
    try {
      return new TimeText(text.trim()).read();
    } catch (DateTimeException noSuchTime) {
      return null;
    }
  }

  private @Nullable LocalDateTime read() {
    int year = number(4);
    if (at != 4) {
      return null;
    }
    LocalDate day = LocalDate.of(year, numberAfter("-"), numberAfter("-"));
    if (at == text.length()) {
      return day.atStartOfDay();
    }
    if (!skip("Tt") && !skipAll(" ")) {
      return null;
    }
    LocalDateTime time = day.atTime(number(2), numberAfter(":"));
    if (skip(":")) {
      time = time.withSecond(number(2)).withNano(skip(".,") ? nanos() : 0);
    }
    skipAll(" ");
    return at == text.length() ? time : inUtc(time, text.substring(at));
  }

  private static @Nullable LocalDateTime inUtc(LocalDateTime time, String zone) {
    if (!ZONE.matcher(zone).matches()) {
      return null;
    }
    ZoneId id = ZoneId.of(zone.length() == 1 ? zone.toUpperCase(Locale.ROOT) : zone);
    return LocalDateTime.ofInstant(time.atZone(id).toInstant(), ZoneOffset.UTC);
  }

  private int nanos() {
    int start = at;
    int nanos = number(NANO_DIGITS);
    for (int digits = at - start; digits < NANO_DIGITS; digits++) {
      nanos *= 10;
    }
    skipAll("0");
    return nanos;
  }

  private int numberAfter(String separators) {
    return skip(separators) ? number(2) : -1;
  }

  /** Without a digit it gives -1, which no field of a time takes. */
  private int number(int mostDigits) {
    int number = -1;
    int end = Math.min(at + mostDigits, text.length());
    while (at < end && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      number = 10 * Math.max(number, 0) + text.charAt(at++) - '0';
    }
    return number;
  }

  private boolean skipAll(String characters) {
    int start = at;
    while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return at > start;
  }

  private boolean skip(String characters) {
    boolean fits = at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
    at += fits ? 1 : 0;
    return fits;
  }
}
