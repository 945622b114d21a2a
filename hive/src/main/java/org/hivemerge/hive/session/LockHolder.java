package org.hivemerge.hive.session;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** A transaction that holds a lock for writing. Hive waits for it without a word. */
public final class LockHolder {
  private static final long HIVE_TIMEOUT_SECONDS = 300;

  private final TxnInfo transaction;
  private final boolean ofWholeTable;

  private final long secondsSilent;

  private LockHolder(TxnInfo transaction, boolean ofWholeTable, List<TxnInfo> all) {
    // The metastore's clock can be hours from ours, so the newest transaction stands for now.
    long now = all.stream().mapToLong(TxnInfo::getLastHeartbeatTime).max().orElse(0);
    secondsSilent = TimeUnit.MILLISECONDS.toSeconds(now - transaction.getLastHeartbeatTime());
    this.transaction = transaction;
    this.ofWholeTable = ofWholeTable;
  }

  /** Returns null if nobody holds such a lock on the table or one of its partitions. */
  public static @Nullable LockHolder of(TableName table) {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(table.database());
    request.setTablename(table.table());
    String purpose = "list the locks on " + table;
    for (ShowLocksResponseElement lock :
        HiveTables.ask(purpose, hive -> hive.getMSC().showLocks(request)).getLocks()) {
      if (lock.getState() == LockState.ACQUIRED && lock.getType() != LockType.SHARED_READ) {
        List<TxnInfo> all =
            HiveTables.ask(purpose, hive -> hive.getMSC().showTxns()).getOpen_txns();
        for (TxnInfo open : all) {
          if (open.getId() == lock.getTxnid()) {
            return new LockHolder(open, lock.getPartname() == null, all);
          }
        }
      }
    }
    return null;
  }

  /**
   * Returns what to add to the progress of a write to the table. It refuses to wait for a holder
   * that Hive should have aborted by now, because a metastore without housekeeping never will.
   */
  public static String notice(TableName table, Configuration conf) {
    LockHolder holder = of(table);
    if (holder == null) {
      return "";
    }
    long timeout = conf.getTimeDuration("hive.txn.timeout", HIVE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    if (holder.ofWholeTable && holder.secondsSilent > timeout) {
      throw Refusal.of(
          ErrorCode.MERGE_CONFLICT,
          table
              + " is locked by "
              + holder
              + ", and was not written. "
              + holder.remedy()
              + " Then run the script again.");
    }
    return Messages.oneLine(
        ". It may have to wait for a lock of " + holder + ". " + holder.remedy());
  }

  public String remedy() {
    return new SessionCommitLog().howToEnd(transaction.getId());
  }

  @Override
  public String toString() {
    return String.format(
        "transaction %d (user %s on %s%s)",
        transaction.getId(),
        transaction.getUser(),
        transaction.getHostname(),
        secondsSilent > 0 ? ", last heard from " + secondsSilent + " s ago" : "");
  }
}
