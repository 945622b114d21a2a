package org.hivemerge.core.plan;

/** The statements of a merge, in the order of the lines of merge.hql that run them. */
public enum Step {
  COPY,
  CREATE_SUMMARY,
  CREATE_WANTED,
  CREATE_EDITS,
  JUDGE,
  WIDEN_EDITS,
  FETCH,
  APPLY,
  RECHECK,
  REPORT
}
