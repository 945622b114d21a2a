package org.hivemerge.core.text;

/**
 * A statement's text without its layout. Clients differ in the comments and line ends that they
 * send, and neither those nor a new indent must make a completed step run again.
 */
public final class StatementText {
  private StatementText() {}

  /** Outside quotes, turns each stretch of white space and comments into one space. */
  public static String normalize(String sql) {
    StringBuilder text = new StringBuilder(sql.length());
    boolean gap = false;
    int at = 0;
    while (at < sql.length()) {
      int end = endOfToken(sql, at);
      if (sql.charAt(at) <= ' ' || sql.startsWith("--", at)) {
        gap = text.length() > 0;
      } else {
        text.append(gap ? " " : "").append(sql, at, end);
        gap = false;
      }
      at = end;
    }
    return text.toString();
  }

  private static int endOfToken(String sql, int start) {
    char first = sql.charAt(start);
    int at = start + 1;
    if (sql.startsWith("--", start)) {
      while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
        at++;
      }
    } else if (first == '\'' || first == '"' || first == '`') {
      while (at < sql.length() && sql.charAt(at) != first) {
        at += sql.charAt(at) == '\\' && first != '`' ? 2 : 1;
      }
      at = Math.min(at + 1, sql.length());
    }
    return at;
  }
}
