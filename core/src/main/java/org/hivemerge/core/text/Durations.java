package org.hivemerge.core.text;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a length of time as people type it: 26h, 90 min, 1d 2h or PT26H. */
public final class Durations {
  private static final String PART =
      " *(\\d{1,6}) *(d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final ChronoUnit[] UNITS = {
    ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS
  };

  private Durations() {}

  /** Returns null for any other text, such as a number without a unit. */
  public static @Nullable Duration parse(String text) {
    String plain = text.trim().toLowerCase(Locale.ROOT);
    // In ISO 8601, an M before the T is a month.
    if (plain.matches("p(\\d+d)?(t(\\d+[hms])+)?")) {
      plain = plain.replaceAll("[pt]", "");
    }
    if (!plain.matches("(" + PART + "){1,4}")) {
      return null;
    }
    Duration sum = Duration.ZERO;
    for (Matcher part = PARTS.matcher(plain); part.find(); ) {
      sum = sum.plus(Long.parseLong(part.group(1)), UNITS["dhms".indexOf(part.group(2).charAt(0))]);
    }
    return sum;
  }
}
