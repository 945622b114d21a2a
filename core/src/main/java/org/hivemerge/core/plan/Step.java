package org.hivemerge.core.plan;

/** The statements of the shipped scripts, in the order of the lines that run them. */
public enum Step {
  COPY,
  CREATE_SUMMARY,
  CREATE_WANTED,
  CREATE_EDITS,
  JUDGE,
  WIDEN_EDITS,
  FETCH,
  FETCH_STORED,
  DROP_MEMORY,
  CREATE_MEMORY,
  REMEMBER,
  APPLY,
  RECHECK,
  BOUND_MEMORY,
  PRUNE_MEMORY,
  REPORT,

  // Only in erase.hql and erase-status.hql.
  COUNT,
  CREATE_ERASED,
  SUPPRESS,
  FORGET,
  COPY_DIGESTS
}
