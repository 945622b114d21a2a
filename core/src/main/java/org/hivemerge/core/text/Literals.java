package org.hivemerge.core.text;

import java.util.Locale;

/** Quotes a text so that it stays one in any statement. */
public final class Literals {
  private Literals() {}

  public static String quoted(String value) {
    StringBuilder literal = new StringBuilder("'");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      // Hive would expand ${ as a variable, and clients split scripts at a semicolon.
      if (c < ' ' || c == '{' || c == ';') {
        literal.append(String.format(Locale.ROOT, "\\%03o", (int) c));
      } else {
        literal.append(c == '\'' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return literal.append("'").toString();
  }
}
