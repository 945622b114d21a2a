package org.hivemerge.spark.metastore;

import java.util.Collections;
import java.util.Comparator;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.net.NetUtils;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;

/** The metastore's calls about locks. Each lock is on a whole table and ends with a transaction. */
public final class Locks {
  /** Whom a lock keeps out. */
  public enum Mode {
    /** For reads and inserts: keeps out only who overwrites, alters or drops. */
    SHARED,
    /** Also keeps out who updates or deletes. */
    UPDATE,
    EXCLUSIVE
  }

  static final String HOST = NetUtils.getHostname().split("/", 2)[0];

  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private final Connections connections;

  Locks(Connections connections) {
    this.connections = connections;
  }

  /** Waits until it has the lock, and tells whether it had to wait. */
  public boolean acquire(long transaction, TableName table, Mode mode, BooleanSupplier mayWait) {
    LockResponse lock = request(transaction, table, typeOf(mode), DataOperationType.NO_TXN);
    CheckLockRequest check = new CheckLockRequest(lock.getLockid());
    boolean hasWaited = false;
    for (long pause = FIRST_PAUSE_MILLIS;
        lock.getState() != LockState.ACQUIRED;
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      if (!mayWait.getAsBoolean()) {
        throw timeout(transaction, table);
      }
      hasWaited = true;
      Pause.forMillis(pause);
      lock = ask(transaction, table, client -> client.check_lock(check));
    }
    return hasWaited;
  }

  /**
   * Only a lock can tell the metastore of a write to a table without partitions. The transaction
   * holds a lock there already, so it does not matter whether this one has to wait.
   */
  void declareWrite(long transaction, TableName table, DataOperationType operation) {
    request(transaction, table, LockType.SHARED_READ, operation);
  }

  private LockType typeOf(Mode mode) {
    if (mode == Mode.UPDATE) {
      return connections.isHive3() ? LockType.SHARED_WRITE : LockType.EXCL_WRITE;
    }
    return mode == Mode.SHARED ? LockType.SHARED_READ : LockType.EXCLUSIVE;
  }

  private LockResponse request(
      long transaction, TableName table, LockType type, DataOperationType operation) {
    LockComponent component = new LockComponent(type, LockLevel.TABLE, table.database());
    component.setTablename(table.table());
    component.setOperationType(operation);
    component.setIsTransactional(operation != DataOperationType.NO_TXN);
    LockRequest request =
        new LockRequest(Collections.singletonList(component), connections.user(), HOST);
    request.setTxnid(transaction);
    request.setAgentInfo(Metastore.AGENT);
    return ask(transaction, table, client -> client.lock(request));
  }

  private LockResponse ask(long transaction, TableName table, Connections.Call<LockResponse> call) {
    return connections.ask(
        "lock " + table,
        client -> {
          try {
            return call.on(client);
          } catch (NoSuchTxnException | TxnAbortedException | NoSuchLockException e) {
            throw Transactions.aborted(transaction, e);
          }
        });
  }

  private Refusal timeout(long transaction, TableName table) {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(table.database());
    request.setTablename(table.table());
    String holder =
        connections.ask("show its locks", client -> client.show_locks(request).getLocks()).stream()
            .filter(lock -> lock.getTxnid() != transaction)
            .min(
                Comparator.comparing(
                        (ShowLocksResponseElement lock) -> lock.getState() != LockState.ACQUIRED)
                    .thenComparing(lock -> lock.getType() == LockType.SHARED_READ))
            .map(
                lock ->
                    " Transaction "
                        + lock.getTxnid()
                        + " of "
                        + lock.getUser()
                        + " on "
                        + lock.getHostname()
                        + " holds it.")
            .orElse("");
    return new Refusal(
        ErrorCode.MERGE_LOCK_TIMEOUT,
        "The lock on "
            + table
            + " did not come in time, and nothing was written."
            + holder
            + " Run the statement later, or raise lock_timeout. If the holder is dead, end it with"
            + " ABORT TRANSACTIONS in Hive.");
  }
}
