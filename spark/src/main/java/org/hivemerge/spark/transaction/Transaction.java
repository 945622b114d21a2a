package org.hivemerge.spark.transaction;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.hivemerge.core.acid.CommittedIds;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.metastore.Locks;
import org.hivemerge.spark.metastore.Metastore;
import org.hivemerge.spark.metastore.Transactions;
import org.hivemerge.spark.settings.Settings;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open transaction of the metastore, with its locks and its one snapshot of every table. */
public final class Transaction {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Metastore metastore;
  private final Transactions calls;
  private final boolean isReadOnly;
  private final long id;
  private final Keeper keeper;
  private final AtomicBoolean isOpen = new AtomicBoolean(true);
  private final List<Consumer<Boolean>> tidyUps = new CopyOnWriteArrayList<>();
  private final Set<TableName> locked = new HashSet<>();
  private final Map<TableName, Snapshot> snapshots = new HashMap<>();
  private final Set<HiveTable> checked = new HashSet<>();
  private @Nullable CommittedIds seen;
  private volatile boolean hasWriteId;
  private volatile boolean isGivenUp;

  /** It ends by itself once its statement is over. */
  Transaction(Metastore metastore, boolean isReadOnly, BooleanSupplier isStatementOver) {
    this.metastore = metastore;
    this.calls = metastore.transactions();
    this.isReadOnly = isReadOnly;
    long timeoutMillis = calls.timeoutMillis();
    this.id = calls.open(isReadOnly);
    this.keeper = new Keeper(id, timeoutMillis, () -> !isStatementOver.getAsBoolean() && beat());
    keeper.start(this::end);
  }

  public long id() {
    return id;
  }

  /** Locks the table against drops and the cleaner, and returns what the transaction sees of it. */
  public synchronized Snapshot read(Settings settings, HiveTable table) {
    TableName name = table.name();
    Snapshot snapshot = snapshots.get(name);
    if (snapshot == null) {
      boolean isLockedLate = seen != null && !locked.contains(name);
      lock(name, Locks.Mode.SHARED, Deadline.after(settings.lockTimeout()));
      if (seen == null) {
        seen = calls.committed();
      }
      CommittedIds writes = calls.writes(name, seen);
      calls.declareRead(id, name, writes);
      boolean wasUnguarded =
          isLockedLate && calls.writes(name, calls.committed()).commitsSince(writes) > 0;
      snapshot = new Snapshot(writes, seen, wasUnguarded);
      snapshots.put(name, snapshot);
    }
    if (checked.add(table) && !settings.metastore().tables().stillReadsLike(table)) {
      throw altered(table);
    }
    return snapshot;
  }

  /** The writes to any table that the snapshot holds, once a first table has been read. */
  public synchronized CommittedIds seenWrites(TableName table) {
    Snapshot snapshot = snapshots.get(table);
    return snapshot == null ? calls.writes(table, Objects.requireNonNull(seen)) : snapshot.writes();
  }

  /** Proves that the cleaner was held off until now, so that a listing missed no folder. */
  public void requireOpen() {
    if (!calls.heartbeat(id)) {
      throw aborted();
    }
  }

  /** The table must be locked. An overwrite then has a higher id than all that it replaces. */
  public long allocateWriteId(Settings settings, HiveTable table) {
    if (!settings.metastore().tables().stillWritesLike(table)) {
      throw altered(table);
    }
    hasWriteId = true;
    return calls.allocateWriteId(id, table.name());
  }

  /** Runs when the transaction has ended, and is told whether it has certainly aborted. */
  public void afterEnd(Consumer<Boolean> tidyUp) {
    tidyUps.add(tidyUp);
  }

  public void commit() {
    if (!isOpen.compareAndSet(true, false)) {
      throw aborted();
    }
    boolean hasAborted = false;
    try {
      calls.commit(id);
    } catch (RuntimeException e) {
      boolean isConflict = e instanceof Refusal && ((Refusal) e).code() == ErrorCode.MERGE_CONFLICT;
      hasAborted = isConflict;
      throw isConflict ? e : inDoubt(e);
    } finally {
      finish(hasAborted);
    }
  }

  /**
   * Gives up whatever is not committed. It never fails, because the metastore's timeout follows.
   */
  public void end() {
    if (!isOpen.compareAndSet(true, false)) {
      // The write may have gone on after the keeper had found the transaction aborted.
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

  Keeper keeper() {
    return keeper;
  }

  /** Tells whether it had to wait. */
  synchronized boolean lock(TableName table, Locks.Mode mode, Deadline deadline) {
    if (locked.contains(table)) {
      return false;
    }
    boolean hasWaited = metastore.locks().acquire(id, table, mode, deadline::isAhead);
    locked.add(table);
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
    keeper.release();
    tidyUps.forEach(tidyUp -> tidyUp.accept(hasAborted));
  }

  private Refusal aborted() {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        "Transaction " + id + " was aborted, and nothing was written. Run the statement again.");
  }

  private Refusal inDoubt(RuntimeException cause) {
    return new Refusal(
        ErrorCode.MERGE_COMMIT_IN_DOUBT,
        "Transaction "
            + id
            + " has either committed whole or will be aborted whole. Look at the table before you"
            + " run the statement again. The cause: "
            + cause.getMessage(),
        cause);
  }

  private static Refusal altered(HiveTable planned) {
    return new Refusal(
        ErrorCode.MERGE_SCHEMA_MISMATCH,
        planned
            + " was altered or dropped after Spark had planned the statement, and nothing was"
            + " written. Run the statement again, on a new DataFrame.");
  }
}
