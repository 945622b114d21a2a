package org.hivemerge.spark.jobs;

import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.hivemerge.spark.store.Iterators;
import org.jspecify.annotations.Nullable;

/**
 * Brings the rows of each digest together, where they are sorted only by its high half. By one
 * number, Spark sorts without comparing.
 */
final class DigestOrder {
  private final Iterator<KeyedRow> sorted;

  /** The rare rows that share only the high half with the last one that was given. */
  private final Queue<KeyedRow> waiting =
      new PriorityQueue<>(Comparator.comparingLong(row -> row.key.low));

  private @Nullable KeyedRow ahead;
  private RowKey last = RowKey.NONE;

  private DigestOrder(Iterator<KeyedRow> sorted) {
    this.sorted = sorted;
  }

  static Iterator<KeyedRow> of(Iterator<KeyedRow> sorted) {
    return Iterators.from(new DigestOrder(sorted)::next);
  }

  private @Nullable KeyedRow next() {
    while (ahead != null || sorted.hasNext()) {
      KeyedRow row = ahead == null ? sorted.next() : ahead;
      ahead = null;
      if (row.key.high == last.high && row.key.low != last.low) {
        waiting.add(row);
      } else if (row.key.high == last.high || waiting.isEmpty()) {
        last = row.key;
        return row;
      } else {
        ahead = row;
        break;
      }
    }
    return waiting.poll();
  }
}
