package org.hivemerge.core.text;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the names that may be whole columns in a predicate, where no engine's parser is at hand.
 */
public final class PredicateNames {
  private static final String NAME = "(?:`[^`]*+`|\\w++)";
  static final String STRING = "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";
  private static final Pattern TOKEN =
      Pattern.compile(
          String.join(
              "|",
              STRING,
              // A field, or the type of a cast.
              "(?:\\. ?|\\bAS )" + NAME,
              // A function, a nested column, or the type of a literal.
              NAME + "(?= ?[(.\\['\"])",
              "(" + NAME + ")"),
          Pattern.CASE_INSENSITIVE);

  private PredicateNames() {}

  /** Takes a predicate without comments, and with single spaces. */
  public static Set<String> in(String predicate) {
    Set<String> names = new HashSet<>();
    for (Matcher token = TOKEN.matcher(predicate); token.find(); ) {
      if (token.group(1) != null) {
        names.add(token.group(1).replace("`", "").toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }
}
