package org.hivemerge.hooks;

import java.util.Collections;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.ql.lockmgr.HiveTxnManager;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.TransactionState;

/** What the metastore knows of transactions. */
public final class Transactions implements Resumption.Evidence {
  /** Returns 0 outside a transaction. */
  public static long current(SessionState session) {
    HiveTxnManager manager = session.getTxnMgr();
    return manager != null && manager.isTxnOpen() ? manager.getCurrentTxnId() : 0;
  }

  @Override
  public TransactionState stateOf(long transaction) {
    try {
      IMetaStoreClient metastore = Hive.get().getMSC();
      ValidTxnList known = metastore.getValidTxns();
      if (transaction > known.getHighWatermark()) {
        return TransactionState.FORGOTTEN; // It is another metastore's.
      }
      if (!known.isTxnValid(transaction)) {
        return known.isTxnAborted(transaction) ? TransactionState.ABORTED : TransactionState.OPEN;
      }
      return stateOfEnded(transaction, metastore);
    } catch (HiveException | TException e) {
      throw new SessionException("look up transaction " + transaction, e);
    }
  }

  /** For a transaction that has only just ended, and so cannot have been forgotten. */
  public boolean isOpenOrAborted(long transaction) {
    try {
      return !Hive.get().getMSC().getValidTxns().isTxnValid(transaction);
    } catch (HiveException | TException e) {
      throw new SessionException("look up transaction " + transaction, e);
    }
  }

  @Override
  public long committedWrites(String table) {
    try {
      return committedWrites(table, Hive.get().getMSC().getValidTxns().writeToString());
    } catch (HiveException | TException e) {
      throw new SessionException("list the transactions", e);
    }
  }

  /** The same for a snapshot, which is the text of a {@link ValidTxnList}. */
  public long committedWrites(String table, String snapshot) {
    try {
      TableValidWriteIds writes =
          Hive.get().getMSC().getValidWriteIds(Collections.singletonList(table), snapshot).get(0);
      return writes.getWriteIdHighWaterMark() - writes.getInvalidWriteIdsSize();
    } catch (HiveException | TException e) {
      throw new SessionException("list the writes to " + table, e);
    }
  }

  /**
   * The list of transactions shows a cleaned abort just like a commit. The metastore tells them
   * apart only when it declines a rollback, which cannot change a transaction that has ended.
   */
  private static TransactionState stateOfEnded(long transaction, IMetaStoreClient metastore)
      throws TException {
    try {
      metastore.rollbackTxn(transaction);
      return TransactionState.ABORTED;
    } catch (NoSuchTxnException declined) {
      return String.valueOf(declined.getMessage()).contains("is already committed")
          ? TransactionState.COMMITTED
          : TransactionState.FORGOTTEN;
    }
  }
}
