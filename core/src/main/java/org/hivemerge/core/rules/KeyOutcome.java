package org.hivemerge.core.rules;

import org.hivemerge.core.timeline.EventLog;
import org.hivemerge.core.timeline.Verdict;
import org.jspecify.annotations.Nullable;

/** A key's verdict, with what its rows add to the batch's fingerprint. */
public final class KeyOutcome<T> {
  private final Verdict<T> verdict;
  private final @Nullable EventLog<T> rows;

  /** Takes null for the rows if the key has a single one. */
  KeyOutcome(Verdict<T> verdict, @Nullable EventLog<T> rows) {
    this.verdict = verdict;
    this.rows = rows;
  }

  public Verdict<T> verdict() {
    return verdict;
  }

  /** How many distinct rows the batch has for the key. */
  public long events() {
    return rows == null ? 1 : rows.batchSize();
  }

  /** A hash of those rows, given the least of their row hashes. */
  public long checksum(long leastHash) {
    return rows == null ? leastHash : rows.checksum(leastHash);
  }

  KeyOutcome<T> with(Verdict<T> other) {
    return new KeyOutcome<>(other, rows);
  }
}
