package org.hivemerge.core.adoption;

/** The values of one column that have the same shape. */
public final class ValueGroup {
  /** A value that matches has itself for a shape, with a 9 for each digit. */
  public static final String TIME =
      "^\\d{4}[-/.:_ ]?(0[1-9]|1[0-2])[-/.:_ ]?(0[1-9]|[12]\\d|3[01])"
          + "([-/.:_ T]?([01]\\d|2[0-3])[-/.:_ ]?[0-5]\\d[-/.:_ ]?[0-5]\\d([.,]?\\d{1,9})?)?$";

  /** The shape of any other value. */
  public static final String OTHER = "other";

  /** That of NULL. */
  public static final String MISSING = "missing";

  final String column;
  final String shape;
  final long rows;
  final long distinct;
  final String example;

  public ValueGroup(String column, String shape, long rows, long distinct, String example) {
    this.column = column;
    this.shape = shape;
    this.rows = rows;
    this.distinct = distinct;
    this.example = example;
  }
}
