package org.hivemerge.core.findings;

import org.hivemerge.core.timeline.Finding;

/** What happens to an event in the memory. */
public enum MemoryChange implements Finding {
  REMEMBER,
  FORGET
}
