package org.hivemerge.core.timeline;

/** Why a key stops its whole batch. Causes come before the problems that they may bring about. */
public enum Problem {
  LOSSY_CAST,
  NULL_KEY,
  DUPLICATE_KEY,
  NULL_STORED_HASH,
  TWO_OPEN_ROWS,
  STALE;

  /** Tells whether the source is at fault, whatever the target holds. */
  public boolean isOfBatchAlone() {
    return this == LOSSY_CAST || this == NULL_KEY || this == DUPLICATE_KEY;
  }
}
