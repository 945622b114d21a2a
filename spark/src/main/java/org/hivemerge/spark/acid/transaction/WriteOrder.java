package org.hivemerge.spark.acid.transaction;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.Locks.Mode;
import org.hivemerge.spark.acid.metastore.Locks.Waiter;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.hivemerge.spark.store.Pause;

/**
 * Keeps the order of a table's write ids that of its writes. A base hides all lower ids, and a
 * delete cannot reach a higher one. Hive takes its id before it waits for its lock, and keeps it.
 */
final class WriteOrder {
  private static final long PAUSE_MILLIS = 50;

  /** Hive's streams hold write ids without locks for long, so there is no waiting for all. */
  private static final Duration FROM_ID_TO_LOCK = Duration.ofSeconds(2);

  private final Metastore metastore;
  private final TableName table;
  private final Mode mode;
  private final long writeId;

  WriteOrder(Metastore metastore, TableName table, Mode mode, long writeId) {
    this.metastore = metastore;
    this.table = table;
    this.mode = mode;
    this.writeId = writeId;
  }

  long writeId() {
    return writeId;
  }

  /** Takes the writes as they were once the lock had come. */
  boolean isInTurn(CommittedIds writes) {
    if (writes.commitsBetween(writeId + 1, Long.MAX_VALUE) > 0) {
      return false;
    }
    if (!writes.hasOpenBefore(writeId)) {
      return true;
    }
    // An earlier write may be just about to ask for its lock.
    for (LockDeadline grace = LockDeadline.after(FROM_ID_TO_LOCK);
        grace.isAhead();
        Pause.forMillis(PAUSE_MILLIS)) {
      Set<Long> locking = metastore.locks().transactionsOn(table);
      if (!writesOf(transaction -> !locking.contains(transaction)).hasOpenBefore(writeId)) {
        break;
      }
    }
    return !anyIsEarlier(waiters());
  }

  /** For a write that has given its turn up. Tells whether the earlier ones have got theirs. */
  boolean awaitEarlier(LockDeadline deadline) {
    while (anyIsEarlier(waiters())) {
      if (!deadline.isAhead()) {
        return false;
      }
      Pause.forMillis(PAUSE_MILLIS);
    }
    return true;
  }

  /**
   * Refuses a write whose turn an earlier one has claimed since. Otherwise it gives the later
   * statements that wait to change the table's rows.
   */
  List<Waiter> confirm() {
    List<Waiter> waiters = waiters();
    if (anyIsEarlier(waiters)) {
      throw conflict("would count as earlier than this one");
    }
    if (!waiters.isEmpty()) {
      metastore.transactions().supersedeWaiters();
    }
    return waiters.stream()
        .filter(waiter -> waiter.mode != Mode.SHARED)
        .collect(Collectors.toList());
  }

  /**
   * The partitions in which Hive 4 must find an update, because only then does a statement that has
   * waited look at the table again.
   */
  Set<String> partitionsToReread(List<Waiter> rewriters, Set<String> written) {
    Set<String> partitions = new TreeSet<>(mode == Mode.SHARED ? Collections.emptySet() : written);
    for (Waiter waiter : rewriters) {
      partitions.addAll(
          waiter.partition == null ? written : Collections.singleton(waiter.partition));
    }
    return partitions;
  }

  /**
   * After its wait, Hive 3 keeps its transaction and its list of partitions. An overwrite that then
   * fails for a conflict leaves its base, which later counts as committed.
   */
  void requireUnharmed(
      List<Waiter> rewriters, boolean removesRows, BooleanSupplier addsPartitions) {
    if (removesRows
        && anyWrites(
            rewriters.stream()
                .filter(waiter -> waiter.mode == Mode.EXCLUSIVE)
                .collect(Collectors.toList()),
            Long.MAX_VALUE)) {
      throw conflict("could not replace the rows that this one changes");
    }
    if (anyWrites(rewriters, Long.MAX_VALUE) && addsPartitions.getAsBoolean()) {
      throw conflict("would miss the partitions that this one adds");
    }
  }

  private Refusal conflict(String harm) {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        "A statement of Hive's waits for "
            + table
            + ", and "
            + harm
            + ". Nothing was written. Run the statement again.");
  }

  /** Hive 3's update sees even the inserts that ran beside its wait. */
  private List<Waiter> waiters() {
    return metastore.locks().waitersOfHive(table).stream()
        .filter(
            waiter ->
                mode.keepsOut(waiter.mode) || (waiter.mode == Mode.UPDATE && metastore.isHive3()))
        .collect(Collectors.toList());
  }

  private boolean anyIsEarlier(List<Waiter> waiters) {
    return anyWrites(waiters, writeId);
  }

  private boolean anyWrites(List<Waiter> waiters, long belowId) {
    return !waiters.isEmpty()
        && writesOf(
                transaction ->
                    waiters.stream().anyMatch(waiter -> waiter.transaction == transaction))
            .hasOpenBefore(belowId);
  }

  /** The metastore tells a transaction's write id only as one that a snapshot lacks. */
  private CommittedIds writesOf(Predicate<Long> transactions) {
    Transactions calls = metastore.transactions();
    return calls.writes(table, calls.committed().keepingOpen(transactions));
  }
}
