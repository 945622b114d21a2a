package org.hivemerge.core.text;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a predicate's text tells of the rows that meet it. It takes one without comments. */
public final class PredicateLiterals {
  private static final Pattern TOKEN =
      Pattern.compile(
          "(" + PredicateNames.STRING + ")|`[^`]*+`|(-?\\d++(?:\\.\\d++)?)|(\\w++|<=>)");
  private static final Pattern TAKES_NULL =
      Pattern.compile("(?i)is|isnull|null|nvl|coalesce|if|case|concat_ws|hash|row_hash|<=>");

  private PredicateLiterals() {}

  /** Its texts and numbers, each in the quotes of a text. */
  public static Set<String> in(String predicate) {
    Set<String> literals = new LinkedHashSet<>();
    for (Matcher token = TOKEN.matcher(predicate); token.find(); ) {
      if (token.group(1) != null) {
        literals.add(token.group(1));
      } else if (token.group(2) != null) {
        literals.add("'" + token.group(2) + "'");
      }
    }
    return literals;
  }

  /** Tells whether a row could meet it just because one of its values is NULL. */
  public static boolean asksForNull(String predicate) {
    for (Matcher token = TOKEN.matcher(predicate); token.find(); ) {
      if (token.group(3) != null && TAKES_NULL.matcher(token.group(3)).matches()) {
        return true;
      }
    }
    return false;
  }
}
