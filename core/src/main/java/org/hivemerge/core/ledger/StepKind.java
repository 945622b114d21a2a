package org.hivemerge.core.ledger;

import org.hivemerge.core.text.Labelled;

/** What a failure of a step can leave behind. */
public enum StepKind implements Labelled {
  /** One run of merge.hql: a transaction that finds nothing to do if it is repeated at once. */
  MERGE,
  /** It writes ACID tables alone, so its transaction decides on all of it. */
  TRANSACTIONAL,
  /** DDL, or a write of plain files. It takes effect in the statement's last tasks. */
  PLAIN,
  /** A write through a storage handler, which can take effect row by row. */
  FOREIGN;

  /** Tells whether the step leaves nothing behind unless it commits. */
  public boolean isAtomic() {
    return this == MERGE || this == TRANSACTIONAL;
  }

  @Override
  public String toString() {
    return label();
  }
}
