package org.hivemerge.spark.store;

import org.apache.spark.sql.catalyst.InternalRow;

/** Steps through a task's rows one by one, or from one known row to a later one. */
public interface RowCursor {
  boolean next();

  /** Takes the place that the same task of another pass gave. */
  void moveTo(RowAddress place);

  /** It has the scan's columns, and holds until the cursor moves. */
  InternalRow row();

  RowAddress place();
}
