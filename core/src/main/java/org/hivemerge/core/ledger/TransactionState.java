package org.hivemerge.core.ledger;

import java.util.regex.Pattern;

/** What the metastore can tell about a transaction. */
public enum TransactionState {
  OPEN,
  COMMITTED,
  ABORTED,
  /** The metastore cleans up after both commits and aborts, and then cannot tell them apart. */
  FORGOTTEN;

  /**
   * Hive 4 says the second of a commit that it still keeps, and "No such transaction" of all
   * others.
   */
  private static final Pattern OF_COMMIT = Pattern.compile("is already committed|No such txn:");

  /** Takes the metastore's answer to a heartbeat of a transaction that it does not have. */
  public static TransactionState ofDeclined(String answer) {
    return OF_COMMIT.matcher(answer).find() ? COMMITTED : FORGOTTEN;
  }
}
