package org.hivemerge.udf.server;

import org.hivemerge.core.acid.CommittedIds;
import org.hivemerge.core.ledger.Metastore;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.session.Transactions;

/**
 * The metastore as far as the session's user may know it, because a table's name may come from a
 * variable.
 */
public final class UsersMetastore implements Metastore {
  private final Transactions transactions = new Transactions();
  private final SessionCatalog catalog;

  public UsersMetastore(SessionCatalog catalog) {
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
