package org.hivemerge.core.rules;

import org.hivemerge.core.timeline.Decision;
import org.hivemerge.core.timeline.EventLog;
import org.jspecify.annotations.Nullable;

/** A key's decision, with what its rows add to the batch's fingerprint. */
final class KeyOutcome<T> {
  private final Decision<T> decision;
  private final @Nullable EventLog<T> rows;

  /** Takes null for the rows if the key has a single one. */
  KeyOutcome(Decision<T> decision, @Nullable EventLog<T> rows) {
    this.decision = decision;
    this.rows = rows;
  }

  Decision<T> decision() {
    return decision;
  }

  /** How many distinct rows the batch has for the key. */
  long events() {
    return rows == null ? 1 : rows.batchSize();
  }

  /** A hash of those rows, given the least of their row hashes. */
  long checksum(long leastHash) {
    return rows == null ? leastHash : rows.checksum(leastHash);
  }

  KeyOutcome<T> with(Decision<T> other) {
    return new KeyOutcome<>(other, rows);
  }
}
