package org.hivemerge.spark.jobs;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.SortedMap;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.rows.KeyRows;
import org.hivemerge.core.rows.KeyVerdicts;
import org.hivemerge.core.values.PlainValues;
import org.hivemerge.spark.store.Iterators;
import org.hivemerge.spark.store.RowAddress;
import org.jspecify.annotations.Nullable;

/** Judges the keys of one task, whose narrow rows come sorted by their digests and keys. */
public final class KeyGroups {
  private final Key key;
  private final KeyVerdicts<RowAddress> verdicts;
  private final Iterator<byte[]> sorted;

  private final Deque<Object> ready = new ArrayDeque<>();
  private KeyRows<RowAddress> ofDigest = new KeyRows<>();
  private @Nullable KeyedRow next;

  /** Takes a stack's extracts, and packed {@link KeyedRow}s. */
  public KeyGroups(
      Merge merge, SortedMap<String, @Nullable Object> extracts, Iterator<byte[]> sorted) {
    this.sorted = sorted;
    key = merge.target().key();
    verdicts = new KeyVerdicts<>(merge, extracts);
  }

  /** Gives packed {@link KeyedChange}s, and at the end the task's {@link Findings}. */
  public Iterator<Object> judged() {
    advance();
    return Iterators.from(
        () -> {
          while (ready.isEmpty() && next != null) {
            judge(next.key);
          }
          return ready.poll();
        });
  }

  /** Two keys could share a digest, and the side tables' rows then count for both. */
  private void judge(RowKey current) {
    KeyRows<RowAddress> rows = new KeyRows<>(ofDigest);
    for (;
        next != null && next.key.hasDigestOf(current) && next.key.cells.equals(current.cells);
        advance()) {
      rows.add(next.row);
    }
    if (current.cells.isEmpty()) {
      ofDigest = rows;
    } else {
      verdicts
          .changesOf(rows, () -> PlainValues.showKey(current.values(key)))
          .forEach(change -> ready.add(new KeyedChange(current, change).pack()));
    }
    if (next == null) {
      ready.add(verdicts.findings());
    } else if (!next.key.hasDigestOf(current)) {
      ofDigest = new KeyRows<>();
    }
  }

  private void advance() {
    next = sorted.hasNext() ? KeyedRow.unpack(sorted.next()) : null;
  }
}
