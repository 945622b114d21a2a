package org.hivemerge.core.rows;

import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.sidetables.EventMemory;
import org.jspecify.annotations.Nullable;

/** Tells which events a merge with oldest_event drops from the memory. */
public final class OldEvents {
  private final String oldestOrder;
  private final @Nullable Object oldestTime;

  public OldEvents(Merge merge) {
    EventMemory memory = merge.memory();
    boolean prunes = merge.options().has(Option.OLDEST_EVENT);
    oldestOrder = prunes ? memory.oldestOrder() : "";
    oldestTime =
        prunes && memory.prunesByTime()
            ? merge.target().history().plain(memory.oldestTime())
            : null;
  }

  public boolean include(@Nullable String order, @Nullable Object time) {
    if (oldestTime != null) {
      return time != null && StoredVersions.compareTimes(time, oldestTime) < 0;
    }
    // A stored boundary has no order, and may be later than any event that stays.
    return order != null && !order.isEmpty() && order.compareTo(oldestOrder) < 0;
  }
}
