package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/** What an edit does to one row of the target or of a side table. */
public enum EditKind implements Finding {
  /** Adds a version with the values of a source row. */
  ADD,
  /** Adds one with those of a stored row. */
  COPY,
  /** Gives a version an end or another one, or takes its end away. */
  END,
  REMOVE,
  /** Changes nothing, and only shows that its key has no open version. */
  PROBE,
  /** Gives a row its right hash. */
  MEND,
  REMEMBER,
  FORGET,
  /** Sets a source row aside. */
  REJECT,
  /** Deletes a row that was set aside. */
  DISCARD,
  /** Names a key to erase, or to let in again. */
  LIST
}
