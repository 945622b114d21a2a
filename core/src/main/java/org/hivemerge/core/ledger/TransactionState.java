package org.hivemerge.core.ledger;

/** What the metastore can tell about a transaction. */
public enum TransactionState {
  OPEN,
  COMMITTED,
  ABORTED,
  /** The metastore cleans up after both commits and aborts, and then cannot tell them apart. */
  FORGOTTEN
}
