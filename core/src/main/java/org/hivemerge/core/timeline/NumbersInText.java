package org.hivemerge.core.timeline;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads the numbers inside texts, such as the offset in mysql-bin.000007:940. */
final class NumbersInText {
  /** A BINARY column is encoded like text, and its bytes can look like digits. */
  private static final Pattern BINARY = Pattern.compile("[\\p{Cntrl}\\uFFFD]");

  private static final Pattern DECIMAL = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern HEXADECIMAL = Pattern.compile("(?=.*\\d)\\p{XDigit}+");
  private static final Pattern WHOLE_SECONDS = Pattern.compile(".*\\d:\\d\\d:\\d\\d[.,]");
  private static final int HEXADECIMAL_BASE = 16;

  private NumbersInText() {}

  /**
   * Tells whether the texts differ first in a number, and some reading gives the first text the
   * greater one. So 7.1310 comes after 7.940, which may be a file and an offset.
   */
  static boolean areDescending(String first, String second) {
    if (BINARY.matcher(first + second).find()) {
      return false;
    }
    if (DECIMAL.matcher(first).matches()
        && DECIMAL.matcher(second).matches()
        && new BigDecimal(first).compareTo(new BigDecimal(second)) > 0) {
      return true;
    }
    int at = 0;
    while (at < Math.min(first.length(), second.length())
        && first.charAt(at) == second.charAt(at)) {
      at++;
    }
    int wordStart = startOfRun(first, at, Character::isLetterOrDigit);
    String word = run(first, wordStart, Character::isLetterOrDigit);
    String otherWord = run(second, wordStart, Character::isLetterOrDigit);
    // Ids of one width sort rightly by their bytes in any base, and so do fractions of a second.
    if (word.length() == otherWord.length()
        || WHOLE_SECONDS.matcher(first.substring(0, wordStart)).matches()) {
      return false;
    }
    if (HEXADECIMAL.matcher(word + otherWord).matches()) {
      return isGreater(word, otherWord);
    }
    int digitsStart = startOfRun(first, at, Character::isDigit);
    return isGreater(
        run(first, digitsStart, Character::isDigit), run(second, digitsStart, Character::isDigit));
  }

  /** Decimal digits compare alike in either base. */
  private static boolean isGreater(String digits, String others) {
    return !digits.isEmpty()
        && !others.isEmpty()
        && new BigInteger(digits, HEXADECIMAL_BASE)
                .compareTo(new BigInteger(others, HEXADECIMAL_BASE))
            > 0;
  }

  private static int startOfRun(String text, int at, Predicate<Character> belongs) {
    int start = at;
    while (start > 0 && belongs.test(text.charAt(start - 1))) {
      start--;
    }
    return start;
  }

  private static String run(String text, int start, Predicate<Character> belongs) {
    int end = start;
    while (end < text.length() && belongs.test(text.charAt(end))) {
      end++;
    }
    return text.substring(start, end);
  }
}
