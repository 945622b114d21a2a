package org.hivemerge.spark.acid.transaction;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Locks.Mode;
import org.hivemerge.spark.acid.metastore.Locks.Waiter;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open transaction of the metastore, with its locks and its one snapshot of every table. */
public final class AcidTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(AcidTransaction.class);

  private final Metastore metastore;
  private final Transactions calls;
  private final boolean isReadOnly;
  private final long id;
  private final Heartbeat heartbeat = new Heartbeat();
  private final AtomicBoolean isOpen = new AtomicBoolean(true);
  private final Statement statement;
  private final Snapshots snapshots;
  private final List<Runnable> sequels = new CopyOnWriteArrayList<>();
  private final List<Consumer<Boolean>> tidyUps = new CopyOnWriteArrayList<>();
  private final Map<TableName, Mode> locked = new ConcurrentHashMap<>();
  private final Map<TableName, WriteOrder> turns = new ConcurrentHashMap<>();
  private final Set<TableName> changed = ConcurrentHashMap.newKeySet();
  private final Set<HiveTable> checked = new HashSet<>();
  private volatile @Nullable AcidTransaction lockHolder;
  private volatile boolean hasWriteId;
  private volatile boolean isGivenUp;
  private @Nullable Boolean hasListeners;

  /** It ends by itself once its statement is over. */
  AcidTransaction(Metastore metastore, boolean isReadOnly, Statement statement) {
    this.statement = statement;
    this.metastore = metastore;
    this.calls = metastore.transactions();
    this.isReadOnly = isReadOnly;
    long timeoutMillis = calls.timeoutMillis();
    this.id = calls.open(isReadOnly);
    this.snapshots = new Snapshots(metastore, id);
    heartbeat.start(id, timeoutMillis, () -> !statement.isOver() && beat(), this::end);
  }

  public long id() {
    return id;
  }

  /** Locks the table against drops and the cleaner, and returns what the transaction sees of it. */
  public synchronized Snapshot read(ConnectorOptions settings, HiveTable table) {
    TableName name = table.name();
    boolean isLockNew = !locked.containsKey(name);
    if (isLockNew) {
      lockWithPlanned(
          Collections.singletonMap(name, Mode.SHARED), LockDeadline.after(settings.lockTimeout()));
    }
    Snapshot snapshot = snapshots.of(name, isLockNew);
    if (checked.add(table) && !settings.metastore().tables().stillReadsLike(table)) {
      throw altered(table);
    }
    return snapshot;
  }

  /** The same for a listing of these partitions. */
  public synchronized Snapshot read(
      ConnectorOptions settings, HiveTable table, Collection<String> partitions) {
    read(settings, table);
    return snapshots.of(table, partitions);
  }

  /** The writes to any table that the snapshot holds, once a first table has been read. */
  public synchronized CommittedIds seenWrites(TableName table) {
    return snapshots.writes(table);
  }

  /** Proves that the cleaner was held off until now, so that a listing missed no folder. */
  public void requireOpen() {
    if (!calls.heartbeat(id)) {
      throw aborted();
    }
  }

  /**
   * The table must be locked. A side table gets its id only now, because most writes leave it
   * alone.
   */
  public long writeId(ConnectorOptions settings, HiveTable table) {
    if (!settings.metastore().tables().stillWritesLike(table)) {
      throw altered(table);
    }
    return turn(table.name(), locked.getOrDefault(table.name(), Mode.SHARED)).writeId();
  }

  /** Tells the metastore of the partitions that get files, before any of them is put in place. */
  public void declareWrite(HiveTable table, Set<String> written, Set<String> losingRows) {
    WriteOrder turn = Objects.requireNonNull(turns.get(table.name()));
    List<Waiter> rewriters = turn.confirm();
    Set<String> updated = new TreeSet<>(losingRows);
    if (metastore.isHive3()) {
      turn.requireUnharmed(
          rewriters,
          !losingRows.isEmpty(),
          () -> !metastore.partitions().locations(table, written).keySet().containsAll(written));
    } else {
      updated.addAll(turn.partitionsToReread(rewriters, written));
    }
    Set<String> onlyGaining = new TreeSet<>(written);
    onlyGaining.removeAll(updated);
    calls.declareWrite(id, table, turn.writeId(), updated, true);
    calls.declareWrite(id, table, turn.writeId(), onlyGaining, false);
    changed.add(table.name());
  }

  public synchronized boolean hasListeners() {
    if (hasListeners == null) {
      hasListeners = calls.haveListeners();
    }
    return hasListeners;
  }

  /** Tells whether the locks are still held while the steps after the commit run. */
  public boolean outlastsCommit() {
    return lockHolder != null;
  }

  public void afterCommit(Runnable sequel) {
    sequels.add(sequel);
  }

  /** Runs when the transaction has ended, and is told whether it has certainly aborted. */
  public void afterEnd(Consumer<Boolean> tidyUp) {
    tidyUps.add(tidyUp);
  }

  public void commit() {
    if (lockHolder != null) {
      lockHolder.requireOpen();
    }
    if (!isOpen.compareAndSet(true, false)) {
      throw aborted();
    }
    boolean hasAborted = false;
    try {
      try {
        calls.commit(id);
      } catch (RuntimeException e) {
        hasAborted = e instanceof Refusal && ((Refusal) e).code() == ErrorCode.MERGE_CONFLICT;
        throw hasAborted ? e : inDoubt(e);
      }
      sequels.forEach(Runnable::run);
    } finally {
      finish(hasAborted);
    }
  }

  /**
   * Gives up whatever is not committed. It never fails, because the metastore's timeout follows.
   */
  public void end() {
    if (!isOpen.compareAndSet(true, false)) {
      // The write may have gone on after a heartbeat had found the transaction aborted.
      if (isGivenUp) {
        finish(true);
      }
      return;
    }
    isGivenUp = true;
    try {
      if (hasWriteId) {
        calls.abort(id);
      } else {
        // The metastore keeps an aborted transaction in every snapshot until it has cleaned up.
        calls.commit(id);
      }
    } catch (RuntimeException e) {
      LOG.warn("Could not end transaction {}. The metastore will abort it.", id, e);
    } finally {
      finish(true);
    }
  }

  boolean isOpen() {
    return isOpen.get();
  }

  boolean isReadOnly() {
    return isReadOnly;
  }

  boolean isOf(Metastore other) {
    return metastore.sharesTransactionsWith(other);
  }

  Heartbeat heartbeat() {
    return heartbeat;
  }

  boolean holdsAny(Set<TableName> tables) {
    return tables.stream().anyMatch(locked::containsKey);
  }

  boolean hasChanged(TableName table) {
    return changed.contains(table);
  }

  /** Has a second transaction take the locks. */
  void outlastCommit() {
    lockHolder = new AcidTransaction(metastore, true, statement);
  }

  /** Takes the table's write id, unless it has one. */
  WriteOrder turn(TableName table, Mode mode) {
    hasWriteId = true;
    return turns.computeIfAbsent(
        table, unused -> new WriteOrder(metastore, table, mode, calls.allocateWriteId(id, table)));
  }

  /** The statement's other tables come with them, because a lock that came later could deadlock. */
  boolean lockWithPlanned(Map<TableName, Mode> tables, LockDeadline deadline) {
    Map<TableName, Mode> all = new LinkedHashMap<>(tables);
    statement.plannedTables(metastore).forEach(table -> all.putIfAbsent(table, Mode.SHARED));
    all.keySet().removeAll(locked.keySet());
    return lock(all, deadline);
  }

  /** Tells whether it had to wait. */
  boolean lock(Map<TableName, Mode> tables, LockDeadline deadline) {
    boolean hasWaited =
        !tables.isEmpty()
            && metastore
                .locks()
                .acquire(
                    lockHolder == null ? id : lockHolder.id,
                    tables,
                    () -> {
                      statement.endReadsOf(tables.keySet());
                      return deadline.isAhead();
                    });
    locked.putAll(tables);
    return hasWaited;
  }

  private boolean beat() {
    try {
      return calls.heartbeat(id);
    } catch (Refusal e) {
      LOG.warn("Transaction {} missed a heartbeat: {}", id, e.getMessage());
      return true;
    }
  }

  private void finish(boolean hasAborted) {
    heartbeat.release();
    if (lockHolder != null) {
      lockHolder.end();
    }
    tidyUps.forEach(tidyUp -> tidyUp.accept(hasAborted));
  }

  private Refusal aborted() {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        "Transaction " + id + " was aborted, and nothing was written. Run the statement again.");
  }

  private Refusal inDoubt(RuntimeException cause) {
    return Refusal.of(
        ErrorCode.MERGE_COMMIT_IN_DOUBT,
        "Transaction "
            + id
            + " has either committed whole or will be aborted whole. Look at the table before you"
            + " run the statement again. The cause: "
            + cause.getMessage(),
        cause);
  }

  private static Refusal altered(HiveTable planned) {
    return Refusal.of(
        ErrorCode.MERGE_SCHEMA_MISMATCH,
        planned
            + " was altered or dropped after Spark had planned the statement, and nothing was"
            + " written. Run the statement again, on a new DataFrame.");
  }
}
