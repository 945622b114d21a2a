package org.hivemerge.core.acid;

import java.util.HashMap;
import java.util.Map;

/**
 * A set of row ids, as pages of one bit a row. Rows come in order, so nearly each one is on the
 * page of the one before it.
 */
public final class DeletedRows {
  private static final int PAGE_BITS = 12;
  private static final int PAGE_ROWS = 1 << PAGE_BITS;
  private static final long[] EMPTY_PAGE = {};

  private final Map<RowId, long[]> pages = new HashMap<>();
  private RowId pageId = new RowId(-1, -1, -1);
  private long[] page = EMPTY_PAGE;

  public void add(long write, int bucketProperty, long row) {
    turnTo(write, bucketProperty, row);
    if (page.length == 0) {
      page = new long[PAGE_ROWS / Long.SIZE];
      pages.put(pageId, page);
    }
    page[word(row)] |= 1L << (row % Long.SIZE);
  }

  public boolean contains(long write, int bucketProperty, long row) {
    turnTo(write, bucketProperty, row);
    return page.length > 0 && (page[word(row)] & (1L << (row % Long.SIZE))) != 0;
  }

  public boolean isEmpty() {
    return pages.isEmpty();
  }

  private void turnTo(long write, int bucketProperty, long row) {
    long number = row >>> PAGE_BITS;
    if (number != pageId.row()
        || write != pageId.write()
        || bucketProperty != pageId.bucketProperty()) {
      pageId = new RowId(write, bucketProperty, number);
      page = pages.getOrDefault(pageId, EMPTY_PAGE);
    }
  }

  private static int word(long row) {
    return (int) (row & (PAGE_ROWS - 1)) / Long.SIZE;
  }
}
