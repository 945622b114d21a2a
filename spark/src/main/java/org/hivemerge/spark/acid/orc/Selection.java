package org.hivemerge.spark.acid.orc;

import java.util.function.IntPredicate;

/** The rows of a batch that a snapshot sees. */
public final class Selection {
  private final int[] positions;
  private int size;
  private boolean isWhole = true;

  public Selection(int capacity) {
    positions = new int[capacity];
  }

  public void takeAll(int rows) {
    size = rows;
    isWhole = true;
  }

  public void take(int rows, IntPredicate isSeen) {
    int taken = 0;
    for (int row = 0; row < rows; row++) {
      if (isSeen.test(row)) {
        positions[taken++] = row;
      }
    }
    size = taken;
    isWhole = taken == rows;
  }

  public int size() {
    return size;
  }

  /** Where in the batch the selected row with this number lies. */
  public int position(int row) {
    return isWhole ? row : positions[row];
  }
}
