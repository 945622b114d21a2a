package org.hivemerge.hive.sql;

import org.hivemerge.core.commit.Write;
import org.hivemerge.core.text.Labelled;

/**
 * The lines of the shipped scripts that run a statement which a phase has bound to a variable, in
 * their order.
 */
public enum Slot implements Labelled {
  COPY,
  LIST_PARTITIONS,
  GATHER_SOURCE,
  GATHER_STORED,
  GATHER_EVENTS,
  CREATE_SUMMARY,
  CREATE_WANTED,
  CREATE_EDITS,
  JUDGE,
  FIND_IDS,
  COUNT,
  WIDEN_EDITS,
  FETCH,
  FETCH_STORED,
  ADD_COLUMNS,
  UPGRADE_MEMORY,
  CREATE_MEMORY,
  REMEMBER,
  CREATE_IDS,
  RESERVE,
  CREATE_REJECTED,
  REJECT,
  CREATE_ERASED,
  SUPPRESS,
  MEND,
  APPLY,
  RECHECK,
  BOUND_MEMORY,
  PRUNE_MEMORY,
  REPORT,

  // Only in the other scripts.
  FORGET,
  COPY_DIGESTS,
  AUDIT,
  LIST_CHANGES,
  COUNT_CHANGES,
  SHOW_CHANGES,
  COPY_REOPENED,
  NOTE_ROLLBACK;

  Write.Kind kindOfWrite() {
    if (this == APPLY) {
      return Write.Kind.TARGET;
    }
    return this == PRUNE_MEMORY ? Write.Kind.PRUNING : Write.Kind.SIDE_TABLE;
  }
}
