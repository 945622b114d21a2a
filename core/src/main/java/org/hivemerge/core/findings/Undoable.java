package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/** What a rollback finds from its time on. */
public enum Undoable implements Finding {
  /** The keys with a row to remove or to reopen. */
  UNDONE_KEYS,
  /** The versions that started since. */
  REMOVED_ROWS,
  /** Those that started before, and ended since. */
  REOPENED_ROWS,
  FORGOTTEN_EVENTS,
  /** The keys that would have several open rows afterwards. */
  TANGLED_KEYS,
  /** The keys with a version that ends too late for any merge to have closed it. */
  FAR_OFF_KEYS
}
