package org.hivemerge.core.adoption;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of one column that have the same shape. */
public final class ValueGroup implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A value that matches has itself for a shape, with a 9 for each digit. */
  public static final String TIME =
      "^\\d{4}[-/.:_ ]?(0[1-9]|1[0-2])[-/.:_ ]?(0[1-9]|[12]\\d|3[01])"
          + "([-/.:_ T]?([01]\\d|2[0-3])[-/.:_ ]?[0-5]\\d[-/.:_ ]?[0-5]\\d([.,]?\\d{1,9})?)?$";

  /** The shape of any other value. */
  public static final String OTHER = "other";

  /** That of NULL. */
  public static final String MISSING = "missing";

  /** Longer texts are neither times nor ids, and need not be shuffled whole. */
  public static final int LONGEST_VALUE = 64;

  private static final Pattern IS_TIME = Pattern.compile(TIME);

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

  /** The group of one value, which so many rows have. */
  public static ValueGroup of(String column, @Nullable String value, long rows) {
    if (value == null) {
      return new ValueGroup(column, MISSING, rows, 1, "");
    }
    return new ValueGroup(
        column,
        IS_TIME.matcher(value).find() ? value.replaceAll("[0-9]", "9") : OTHER,
        rows,
        1,
        value);
  }

  /** Groups with equal ones belong together. */
  public String kind() {
    return shape + "/" + column;
  }

  public ValueGroup with(ValueGroup other) {
    return new ValueGroup(
        column,
        shape,
        rows + other.rows,
        distinct + other.distinct,
        example.compareTo(other.example) < 0 ? example : other.example);
  }
}
