package org.hivemerge.hive.sql;

import java.math.BigDecimal;

/**
 * The exact sum of some rows' hashes, as text. SQL adds their high and low halves apart, because
 * Hive's sum of DECIMALs gives NULL for some orders of values of both signs.
 */
public final class HashSum {
  private static final long HALF = 1L << 32;

  private HashSum() {}

  public static String of(String hash) {
    return "concat(sum(" + hash + " DIV " + HALF + "), ' ', sum(" + hash + " % " + HALF + "))";
  }

  /** Reads such a text, or a plain number. */
  public static BigDecimal parse(String text) {
    BigDecimal sum = BigDecimal.ZERO;
    for (String half : text.split(" ", -1)) {
      sum = sum.multiply(BigDecimal.valueOf(HALF)).add(new BigDecimal(half));
    }
    return sum;
  }
}
