package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/**
 * Which of its key's rows an edit is joined to, in an engine that writes by a join. The write then
 * sees whatever another writer has done to the key in the meantime.
 */
public enum Joins implements Finding {
  /** Those that are open, or end after as_of. */
  OPEN,
  /** Those that end at as_of. */
  ENDED,
  /** Those with the edited version's start and end. */
  VERSION,
  /** None, because another edit of the key stands guard, or the job watches the whole table. */
  NOTHING
}
