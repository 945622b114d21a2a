package org.hivemerge.core.values;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the dates and times that have one meaning only: year first, as ISO 8601 and Hive write. */
public final class TimeText {
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)"
              + "(?:(?:[Tt]| +)(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9})0*)?)?"
              + " *([Zz]|[+-][\\d:]+|UTC|GMT|\\w+/[\\w/+-]+)?)?");

  private TimeText() {}

  /**
   * Returns the time, converted to UTC if the text has a zone, and midnight for a date. Returns
   * null for any other text, and for a day that the calendar lacks.
   */
  public static @Nullable LocalDateTime parse(String text) {
    Matcher parts = TIME.matcher(text.trim());
    if (!parts.matches()) {
      return null;
    }
    String fraction = parts.group(7) == null ? "" : parts.group(7);
    String zone = parts.group(8);
    try {
      LocalDateTime time =
          LocalDateTime.of(
              number(parts, 1),
              number(parts, 2),
              number(parts, 3),
              number(parts, 4),
              number(parts, 5),
              number(parts, 6),
              Integer.parseInt((fraction + "000000000").substring(0, 9)));
      if (zone == null) {
        return time;
      }
      ZoneId zoneId = ZoneId.of(zone.length() == 1 ? zone.toUpperCase(Locale.ROOT) : zone);
      return LocalDateTime.ofInstant(time.atZone(zoneId).toInstant(), ZoneOffset.UTC);
    } catch (DateTimeException noSuchTime) {
      return null;
    }
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
