package org.hivemerge.core.adoption;

import java.io.Serializable;
import java.math.BigDecimal;

/** The least and the greatest of some numbers. */
public final class Range implements Serializable {
  private static final long serialVersionUID = 1L;

  final BigDecimal least;
  final BigDecimal greatest;

  public Range(BigDecimal least, BigDecimal greatest) {
    this.least = least;
    this.greatest = greatest;
  }

  Range with(Range other) {
    return new Range(least.min(other.least), greatest.max(other.greatest));
  }

  boolean isOnly(BigDecimal number) {
    return least.compareTo(number) == 0 && greatest.compareTo(number) == 0;
  }

  boolean isSingle() {
    return isOnly(least);
  }
}
