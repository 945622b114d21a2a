package org.hivemerge.core.sidetables;

import java.io.Serializable;
import org.hivemerge.core.values.PlainValues;
import org.jspecify.annotations.Nullable;

/** The events that a merge with oldest_event drops from the memory. */
public final class OldEvents implements Serializable {
  private static final long serialVersionUID = 1L;

  public final String oldestOrder;

  /** If there is one, it decides instead of the order. */
  public final @Nullable Object oldestTime;

  OldEvents(String oldestOrder, @Nullable Object oldestTime) {
    this.oldestOrder = oldestOrder;
    this.oldestTime = oldestTime;
  }

  public boolean include(@Nullable String order, @Nullable Object time) {
    if (oldestTime != null) {
      return time != null && PlainValues.compareTimes(time, oldestTime) < 0;
    }
    // A stored boundary has no order, and may be later than any event that stays.
    return order != null && !order.isEmpty() && order.compareTo(oldestOrder) < 0;
  }
}
