package org.hivemerge.core.ledger;

import org.hivemerge.core.text.Labelled;

/** How far a step has come. Records and the table merge_steps hold these names in lower case. */
public enum StepState implements Labelled {
  /** Hive is about to execute it. */
  STARTED,
  /** Nothing but its transaction's commit is still to come. */
  COMMITTING,
  DONE,
  /** It failed, and is known to be safe to run again. */
  FAILED,
  /** An operator wants it to run again, or a rollback has taken it back. */
  REDO,
  /** A merge was refused. Such a record has a step of its own, which no rerun looks at. */
  REFUSED,
  /** The run has since completed the merge that was refused. */
  SETTLED;

  @Override
  public String toString() {
    return label();
  }
}
