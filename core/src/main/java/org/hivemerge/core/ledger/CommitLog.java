package org.hivemerge.core.ledger;

import org.hivemerge.core.schema.TableName;

/** What only the metastore knows. */
public interface CommitLog {
  TransactionState stateOf(long transaction);

  CommittedIds writes(TableName table);

  /** Tells a user, in a sentence, how to end a transaction whose server has died. */
  String howToEnd(long transaction);
}
