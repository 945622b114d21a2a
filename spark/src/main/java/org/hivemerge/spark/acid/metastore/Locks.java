package org.hivemerge.spark.acid.metastore;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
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
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.store.Pause;
import org.jspecify.annotations.Nullable;

/** The metastore's calls about locks. Each lock ends with its transaction. */
public final class Locks {
  /** Whom a lock keeps out. */
  public enum Mode {
    /** For reads and inserts: keeps out only who overwrites, alters or drops. */
    SHARED,
    /** Also keeps out who updates or deletes. */
    UPDATE,
    EXCLUSIVE;

    public boolean keepsOut(Mode other) {
      return this == EXCLUSIVE || other == EXCLUSIVE || (this == UPDATE && other == UPDATE);
    }
  }

  /** A lock for which a statement of Hive's waits. */
  public static final class Waiter {
    public final long transaction;
    public final Mode mode;

    /** Null for a lock on the whole table. */
    public final @Nullable String partition;

    private Waiter(ShowLocksResponseElement lock) {
      transaction = lock.getTxnid();
      mode = modeOf(lock);
      partition = lock.getPartname();
    }
  }

  static final String HOST = NetUtils.getHostname().split("/", 2)[0];

  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 1000;

  private final Connections connections;

  Locks(Connections connections) {
    this.connections = connections;
  }

  /**
   * Waits until it has all the locks, and tells whether it had to wait. They are one request, so no
   * two statements can each hold what the other one waits for.
   */
  public boolean acquire(long transaction, Map<TableName, Mode> tables, BooleanSupplier mayWait) {
    List<LockComponent> components = new ArrayList<>();
    tables.forEach(
        (table, mode) -> components.add(on(table, typeOf(mode), DataOperationType.NO_TXN)));
    String names = Messages.list(tables.keySet());
    LockResponse lock = request(transaction, names, components);
    CheckLockRequest check = new CheckLockRequest(lock.getLockid());
    boolean hasWaited = false;
    for (long pause = FIRST_PAUSE_MILLIS;
        lock.getState() != LockState.ACQUIRED;
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      if (!mayWait.getAsBoolean()) {
        throw timeout(names, blocker(transaction, check.getLockid(), tables));
      }
      if (!hasWaited) {
        new Transactions(connections).supersedeWaiters();
      }
      hasWaited = true;
      Pause.forMillis(pause);
      lock = ask(transaction, names, client -> client.check_lock(check));
    }
    return hasWaited;
  }

  /** Hive 3's cleaner honours only locks on the partition itself, but also those that wait. */
  public void holdOffCleaner(long transaction, TableName table, Collection<String> partitions) {
    for (List<String> batch : Partitions.inBatches(partitions)) {
      List<LockComponent> components = new ArrayList<>();
      for (String partition : batch) {
        LockComponent component = on(table, LockType.SHARED_READ, DataOperationType.NO_TXN);
        component.setLevel(LockLevel.PARTITION);
        component.setPartitionname(partition);
        components.add(component);
      }
      request(transaction, table.toString(), components);
    }
  }

  /** Those that hold a lock on the table or wait for one. */
  public Set<Long> transactionsOn(TableName table) {
    return all(table).stream().map(ShowLocksResponseElement::getTxnid).collect(Collectors.toSet());
  }

  /** Without those of this jar, whose statements look after their own order. */
  public List<Waiter> waitersOfHive(TableName table) {
    return all(table).stream()
        .filter(
            lock ->
                lock.getState() == LockState.WAITING
                    && !Metastore.AGENT.equals(lock.getAgentInfo()))
        .map(Waiter::new)
        .collect(Collectors.toList());
  }

  public static Refusal timeout(String tables, String holder) {
    return Refusal.of(
        ErrorCode.MERGE_LOCK_TIMEOUT,
        "The lock on "
            + tables
            + " did not come in time, and nothing was written."
            + holder
            + " Run the statement later, or raise lock_timeout. If the holder is dead, end it with"
            + " ABORT TRANSACTIONS in Hive.");
  }

  /**
   * Only a lock can tell the metastore of a write to a table without partitions. The transaction
   * holds a lock there already, so it does not matter whether this one has to wait.
   */
  void declareWrite(long transaction, TableName table, DataOperationType operation) {
    request(
        transaction,
        table.toString(),
        Collections.singletonList(on(table, LockType.SHARED_READ, operation)));
  }

  private LockType typeOf(Mode mode) {
    if (mode == Mode.UPDATE) {
      return connections.isHive3() ? LockType.SHARED_WRITE : LockType.EXCL_WRITE;
    }
    return mode == Mode.SHARED ? LockType.SHARED_READ : LockType.EXCLUSIVE;
  }

  private static Mode modeOf(ShowLocksResponseElement lock) {
    if (lock.getType() == LockType.SHARED_READ) {
      return Mode.SHARED;
    }
    return lock.getType() == LockType.EXCLUSIVE ? Mode.EXCLUSIVE : Mode.UPDATE;
  }

  private static LockComponent on(TableName table, LockType type, DataOperationType operation) {
    LockComponent component = new LockComponent(type, LockLevel.TABLE, table.database());
    component.setTablename(table.table());
    component.setOperationType(operation);
    component.setIsTransactional(operation != DataOperationType.NO_TXN);
    return component;
  }

  private LockResponse request(long transaction, String tables, List<LockComponent> components) {
    LockRequest request = new LockRequest(components, connections.user(), HOST);
    request.setTxnid(transaction);
    request.setAgentInfo(Metastore.AGENT);
    return ask(transaction, tables, client -> client.lock(request));
  }

  private LockResponse ask(long transaction, String tables, Connections.Call<LockResponse> call) {
    return connections.ask(
        "lock " + tables,
        client -> {
          try {
            return call.on(client);
          } catch (NoSuchTxnException | TxnAbortedException | NoSuchLockException e) {
            throw Transactions.aborted(transaction, e);
          }
        });
  }

  /** A sentence that names the first lock before this one that keeps it out. */
  private String blocker(long transaction, long lockId, Map<TableName, Mode> tables) {
    return tables.entrySet().stream()
        .flatMap(
            wanted ->
                all(wanted.getKey()).stream()
                    .filter(lock -> modeOf(lock).keepsOut(wanted.getValue())))
        .filter(lock -> lock.getLockid() < lockId && lock.getTxnid() != transaction)
        .min(Comparator.comparingLong(ShowLocksResponseElement::getLockid))
        .map(
            lock ->
                String.format(
                    " Transaction %s of %s on %s holds it.",
                    lock.getTxnid(), lock.getUser(), lock.getHostname()))
        .orElse("");
  }

  private List<ShowLocksResponseElement> all(TableName table) {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(table.database());
    request.setTablename(table.table());
    return connections.ask("show its locks", client -> client.show_locks(request).getLocks());
  }
}
