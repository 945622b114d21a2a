package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/** What an erasure finds of its list. */
public enum Erasable implements Finding {
  /** The listed keys themselves. */
  KEYS,
  /** Rejected rows that a predicate finds, and whose key is missing or unreadable. */
  KEYLESS_ROWS,
  /** The keys' rows in the target. */
  ROWS,
  /** Those that were erased before. */
  KNOWN,
  /** Their events in the memory. */
  EVENTS,
  /** Their rows among the rejected ones. */
  REJECTS
}
