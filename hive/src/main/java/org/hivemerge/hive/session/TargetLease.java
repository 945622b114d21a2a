package org.hivemerge.hive.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.LockComponentBuilder;
import org.apache.hadoop.hive.metastore.LockRequestBuilder;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.thrift.TException;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/**
 * Keeps two merges from writing one target at once. The lease is a metastore lock that belongs to
 * the write's own transaction. It therefore ends exactly when the write can no longer commit, be it
 * by a crash, and needs neither a clock nor a ledger.
 */
final class TargetLease {
  private TargetLease() {}

  /**
   * Hive 4 makes the second merge into an unpartitioned table wait, and then lets it see the first.
   */
  static boolean isNeeded(TableName name, boolean isTarget, Configuration conf) {
    Table table = HiveTables.find(name);
    return !isTarget
        || table == null
        || table.isPartitioned()
        || !conf.getBoolean("hive.txn.xlock.write", false);
  }

  /** It does not wait, because its caller holds the lock that the other merge needs to compile. */
  static void take(TableName target, long transaction, SessionState session) {
    // A temporary table has no other writers. Its owner has no right to the table that it hides.
    Table table = HiveTables.find(target);
    if (table == null || !table.isTemporary()) {
      Rights.requireChange(session, target);
      acquire(target, transaction, session);
    }
  }

  /** Takes the lease outside a transaction, and returns the lock that its caller must release. */
  static long takeBriefly(TableName target, SessionState session) {
    return acquire(target, 0, session);
  }

  static void release(TableName target, long lock) {
    HiveTables.run("unlock " + target, hive -> hive.getMSC().unlock(lock));
  }

  /** Locks have the narrowest column for a table's name, and its width is the metastore's own. */
  static boolean fitsLocks(String table, SessionState session) {
    if (table.length() <= Lease.LONGEST_LOCK_NAME) {
      return true;
    }
    try {
      Hive.get()
          .getMSC()
          .unlock(lock(new TableName(Lease.DATABASE, table), 0, session).getLockid());
      return true;
    } catch (HiveException | TException tooLong) {
      return false;
    }
  }

  private static long acquire(TableName target, long transaction, SessionState session) {
    TableName name = Lease.on(target);
    LockResponse lock = HiveTables.ask("lock " + target, hive -> lock(name, transaction, session));
    if (lock.getState() == LockState.ACQUIRED) {
      return lock.getLockid();
    }
    if (transaction == 0) {
      release(target, lock.getLockid());
    }
    LockHolder holder = LockHolder.of(name);
    throw Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        "Another merge is writing "
            + target
            + (holder == null ? "" : " in " + holder)
            + ", and nothing was written. Run the merge again when that has ended."
            + (holder == null ? "" : " " + holder.remedy()));
  }

  private static LockResponse lock(TableName name, long transaction, SessionState session)
      throws HiveException, TException {
    return Hive.get()
        .getMSC()
        .lock(
            new LockRequestBuilder("Hive Merge")
                .setTransactionId(transaction)
                .setUser(String.valueOf(session.getUserName()))
                .addLockComponent(
                    new LockComponentBuilder()
                        .setDbName(name.database())
                        .setTableName(name.table())
                        .setExclusive()
                        .setOperationType(DataOperationType.NO_TXN)
                        .setIsTransactional(false)
                        .build())
                .build());
  }
}
