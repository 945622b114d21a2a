package org.hivemerge.core.options;

/** Where an {@link Option} counts. */
public enum Trait {
  /** It describes the target, so the jobs that have no source take it too. */
  OF_TARGET,
  /** It may be a property, but is meant for one batch. */
  OF_BATCH,
  /** It outlives one job in a session. */
  OF_SESSION,
  /** No merge takes it. */
  OF_OTHER_JOB,
  NO_PROPERTY,
  /** It decides what a merge writes, so a rerun with another value is not skipped. */
  DIGESTED,
  /** It gives the stored rows their meaning, so the target's record refuses another value. */
  RECORDED,

  // An option with one of these has no effect in other merges.
  FOR_TYPE_2,
  FOR_SNAPSHOT,
  FOR_INCREMENT,
  FOR_SEQUENCE,
  FOR_LATE_EVENTS,
  FOR_PATCHES,
  FOR_FLAG
}
