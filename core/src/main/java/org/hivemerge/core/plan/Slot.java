package org.hivemerge.core.plan;

import org.hivemerge.core.commit.Write;

/** The statements of the shipped scripts, in the order of the lines that run them. */
public enum Slot {
  COPY,
  GATHER_SOURCE,
  GATHER_STORED,
  GATHER_EVENTS,
  CREATE_SUMMARY,
  CREATE_WANTED,
  CREATE_EDITS,
  JUDGE,
  SAMPLE_HASHES,
  SEARCH_HASHES,
  WIDEN_EDITS,
  FETCH,
  FETCH_STORED,
  ADD_COLUMNS,
  /** Always idle. Earlier scripts and written plans have its line. */
  DROP_MEMORY,
  CREATE_MEMORY,
  REMEMBER,
  APPLY,
  RECHECK,
  BOUND_MEMORY,
  PRUNE_MEMORY,
  REPORT,

  // Only in the other scripts.
  COUNT,
  CREATE_ERASED,
  SUPPRESS,
  FORGET,
  COPY_DIGESTS,
  AUDIT;

  Write.Kind kindOfWrite() {
    if (this == APPLY) {
      return Write.Kind.TARGET;
    }
    return this == PRUNE_MEMORY ? Write.Kind.PRUNING : Write.Kind.SIDE_TABLE;
  }
}
