package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/** The rules. Each task that runs one has it among its findings, even if the task gets no row. */
public enum RuleName implements Finding {
  MERGE,
  ROLLBACK,
  ERASE,
  REHASH,
  CHECK
}
