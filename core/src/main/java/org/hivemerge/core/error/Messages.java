package org.hivemerge.core.error;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Puts users' names and values into messages, which stay short and on one line. */
public final class Messages {
  private static final int LONGEST_VALUE = 80;
  private static final int LONGEST_LIST = 10;

  private Messages() {}

  public static String quote(String text) {
    boolean tooLong = text.codePointCount(0, text.length()) > LONGEST_VALUE;
    String shown =
        tooLong ? text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)) + "..." : text;
    return "'" + oneLine(shown) + "'";
  }

  public static String list(Collection<?> items) {
    String shown =
        items.stream().limit(LONGEST_LIST).map(Object::toString).collect(Collectors.joining(", "));
    int hidden = items.size() - LONGEST_LIST;
    return hidden > 0 ? shown + " and " + hidden + " more" : shown;
  }

  /** Gives "1 key" or "2 keys". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Spells out line breaks and other control characters. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\n') {
        line.append("\\n");
      } else if (isControl(c)) {
        line.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        line.append(c);
      }
    }
    return line.toString();
  }

  /** Tells whether a terminal would act on the character, or reorder the text around it. */
  private static boolean isControl(char c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }
}
