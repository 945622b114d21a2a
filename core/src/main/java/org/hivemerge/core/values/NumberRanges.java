package org.hivemerge.core.values;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A few ranges that cover any number of integers. The more there are, the coarser the ranges. */
public final class NumberRanges implements Serializable {
  static final int MOST_BLOCKS = 64;

  private static final long serialVersionUID = 1L;

  /** The numbers without their last {@link #droppedBits}. */
  private TreeSet<Long> blocks = new TreeSet<>();

  private int droppedBits;
  private long count;
  private boolean hasUnknown;

  /** Takes null for a value that no range can cover. */
  public NumberRanges add(@Nullable Long number) {
    count++;
    if (number == null) {
      hasUnknown = true;
    } else {
      cover(number);
    }
    return this;
  }

  public NumberRanges addAll(NumberRanges other) {
    count += other.count;
    hasUnknown |= other.hasUnknown;
    while (droppedBits < other.droppedBits) {
      coarsen();
    }
    other.blocks.forEach(block -> cover(block << other.droppedBits));
    return this;
  }

  /** How many values were added, with repeats. */
  public long count() {
    return count;
  }

  /**
   * The first and the last number of each range, in ascending order. Empty if a value is not
   * covered.
   */
  public List<Long> bounds() {
    List<Long> bounds = new ArrayList<>();
    for (long block : hasUnknown ? new TreeSet<Long>() : blocks) {
      long first = block << droppedBits;
      if (!bounds.isEmpty() && bounds.get(bounds.size() - 1) == first - 1) {
        bounds.remove(bounds.size() - 1);
      } else {
        bounds.add(first);
      }
      bounds.add(first + ((1L << droppedBits) - 1));
    }
    return bounds;
  }

  private void cover(long number) {
    blocks.add(number >> droppedBits);
    while (blocks.size() > MOST_BLOCKS) {
      coarsen();
    }
  }

  private void coarsen() {
    TreeSet<Long> doubled = new TreeSet<>();
    blocks.forEach(block -> doubled.add(block >> 1));
    blocks = doubled;
    droppedBits++;
  }
}
