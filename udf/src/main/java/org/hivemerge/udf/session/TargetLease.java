package org.hivemerge.udf.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.LockComponentBuilder;
import org.apache.hadoop.hive.metastore.LockRequestBuilder;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.thrift.TException;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.SessionException;
import org.hivemerge.hooks.Tables;

/**
 * Keeps two merges from writing one target at once. The lease is a metastore lock that belongs to
 * the write's own transaction. It therefore ends exactly when the write can no longer commit, be it
 * by a crash, and needs neither a clock nor a ledger.
 */
final class TargetLease {
  /**
   * Locks need no object behind their name, and this one keeps readers and other writers out of it.
   */
  private static final String DATABASE = "hive_merge_lease";

  private static final int LONGEST_LOCK_NAME = 128;

  private TargetLease() {}

  /**
   * Hive 4 makes the second merge into an unpartitioned table wait, and then lets it see the first.
   */
  static boolean isNeeded(TableName name, boolean isTarget, Configuration conf) {
    Table table = Tables.find(name);
    return !isTarget
        || table == null
        || table.isPartitioned()
        || !conf.getBoolean("hive.txn.xlock.write", false);
  }

  /** It does not wait, because its caller holds the lock that the rival needs to compile. */
  static void take(TableName target, long transaction, String user, String queryId) {
    String name =
        target.toString().length() <= LONGEST_LOCK_NAME
            ? target.toString()
            : Digest.of(target.toString());
    LockRequest request =
        new LockRequestBuilder(queryId)
            .setTransactionId(transaction)
            .setUser(user)
            .addLockComponent(
                new LockComponentBuilder()
                    .setDbName(DATABASE)
                    .setTableName(name)
                    .setExclusive()
                    .setOperationType(DataOperationType.NO_TXN)
                    .setIsTransactional(false)
                    .build())
            .build();
    try {
      IMetaStoreClient metastore = Hive.get().getMSC();
      if (metastore.lock(request).getState() != LockState.ACQUIRED) {
        throw new Refusal(
            ErrorCode.MERGE_CONFLICT,
            "Another merge is writing "
                + target
                + holder(metastore, name)
                + ", and nothing was written. Run the merge again when that has ended. If its server died, Hive aborts it after hive.txn.timeout.");
      }
    } catch (HiveException | TException e) {
      throw new SessionException("lock " + target, e);
    }
  }

  private static String holder(IMetaStoreClient metastore, String name) throws TException {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(DATABASE);
    request.setTablename(name);
    return metastore.showLocks(request).getLocks().stream()
        .filter(lock -> lock.getState() == LockState.ACQUIRED)
        .map(lock -> " in transaction " + lock.getTxnid())
        .findAny()
        .orElse("");
  }
}
