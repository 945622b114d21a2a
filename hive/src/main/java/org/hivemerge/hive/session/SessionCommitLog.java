package org.hivemerge.hive.session;

import java.util.Collections;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsInfoResponse;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.hadoop.hive.ql.lockmgr.HiveTxnManager;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;

/** What the metastore knows of transactions. */
public class SessionCommitLog implements CommitLog {
  /** As far as the session's user may know it, because a table's name may come from a variable. */
  public static CommitLog ofUser(SessionCatalog catalog) {
    return new SessionCommitLog() {
      @Override
      public CommittedIds writes(TableName table) {
        catalog.requireDescribe(table);
        return super.writes(table);
      }
    };
  }

  /** Returns 0 outside a transaction. */
  public static long current(SessionState session) {
    HiveTxnManager manager = session.getTxnMgr();
    return manager != null && manager.isTxnOpen() ? manager.getCurrentTxnId() : 0;
  }

  @Override
  public TransactionState stateOf(long transaction) {
    return HiveTables.ask(
        "look up transaction " + transaction, hive -> stateOf(transaction, hive.getMSC()));
  }

  @Override
  public String howToEnd(long transaction) {
    return "If its server died, Hive aborts it after hive.txn.timeout, or an administrator can run ABORT TRANSACTIONS "
        + transaction
        + ".";
  }

  @Override
  public CommittedIds writes(TableName table) {
    return writes(
        table,
        HiveTables.ask(
            "list the transactions", hive -> hive.getMSC().getValidTxns().writeToString()));
  }

  /** The same for a snapshot, which is the text of a {@link ValidTxnList}. */
  public CommittedIds writes(TableName table, String snapshot) {
    TableValidWriteIds writes =
        HiveTables.ask(
            "list the writes to " + table,
            hive ->
                hive.getMSC()
                    .getValidWriteIds(Collections.singletonList(table.toString()), snapshot)
                    .get(0));
    return CommittedIds.of(
        writes.getWriteIdHighWaterMark(), writes.getInvalidWriteIds(), writes.getAbortedBits());
  }

  private static TransactionState stateOf(long transaction, IMetaStoreClient metastore)
      throws TException {
    // Not the list of valid transactions, which shows a running read-only one as ended.
    GetOpenTxnsInfoResponse known = metastore.showTxns();
    if (transaction > known.getTxn_high_water_mark()) {
      return TransactionState.FORGOTTEN; // It is another metastore's.
    }
    for (TxnInfo listed : known.getOpen_txns()) {
      if (listed.getId() == transaction) {
        return listed.getState() == TxnState.ABORTED
            ? TransactionState.ABORTED
            : TransactionState.OPEN;
      }
    }
    return stateOfEnded(transaction, metastore);
  }

  /**
   * The list of transactions shows a cleaned abort just like a commit. The metastore tells them
   * apart only when it declines a request, and a heartbeat is one that can end nothing.
   */
  private static TransactionState stateOfEnded(long transaction, IMetaStoreClient metastore)
      throws TException {
    try {
      metastore.heartbeat(transaction, 0);
      return TransactionState.OPEN;
    } catch (TxnAbortedException aborted) {
      return TransactionState.ABORTED;
    } catch (NoSuchTxnException declined) {
      return TransactionState.ofDeclined(String.valueOf(declined.getMessage()));
    }
  }
}
