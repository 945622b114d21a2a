package org.hivemerge.hive.session;

import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;

/**
 * The metastore as far as the session's user may know it, because a table's name may come from a
 * variable.
 */
public final class UsersCommitLog implements CommitLog {
  private final SessionCommitLog transactions = new SessionCommitLog();
  private final SessionCatalog catalog;

  public UsersCommitLog(SessionCatalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public TransactionState stateOf(long transaction) {
    return transactions.stateOf(transaction);
  }

  @Override
  public CommittedIds writes(TableName table) {
    catalog.requireDescribe(table);
    return transactions.writes(table);
  }

  @Override
  public String howToEnd(long transaction) {
    return transactions.howToEnd(transaction);
  }
}
