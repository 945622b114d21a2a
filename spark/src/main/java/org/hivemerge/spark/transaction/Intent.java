package org.hivemerge.spark.transaction;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.hivemerge.core.acid.CommittedIds;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.metastore.HiveTable;
import org.hivemerge.spark.metastore.Locks.Mode;
import org.hivemerge.spark.metastore.Transactions;
import org.hivemerge.spark.settings.Settings;

/** What a write is about to do to a table, which decides its locks. */
public final class Intent {
  /** Inserts that keep committing meanwhile conflict with nothing, so they must not stall it. */
  private static final int ATTEMPTS_WITHOUT_A_WAIT = 3;

  private final HiveTable table;
  private final Mode mode;
  private final Map<TableName, Mode> earlierLocks = new LinkedHashMap<>();

  private boolean readsByItself;

  private Intent(HiveTable table, Mode mode) {
    this.table = table;
    this.mode = mode;
  }

  public static Intent toInsert(HiveTable table) {
    return new Intent(table, Mode.SHARED);
  }

  public static Intent toUpdate(HiveTable table) {
    return new Intent(table, Mode.UPDATE);
  }

  /** To insert what the table lacks, which no other merge may do meanwhile. */
  public static Intent toMerge(HiveTable table) {
    return toUpdate(table).withLease(table.name());
  }

  /** To overwrite, truncate or drop. */
  public static Intent toReplace(HiveTable table) {
    return new Intent(table, Mode.EXCLUSIVE);
  }

  public Intent withLease(TableName subject) {
    earlierLocks.put(Lease.on(subject), Mode.EXCLUSIVE);
    return this;
  }

  public Intent alsoInserting(TableName other) {
    earlierLocks.put(other, Mode.SHARED);
    return this;
  }

  public Intent alsoUpdating(TableName other) {
    earlierLocks.put(other, Mode.UPDATE);
    return this;
  }

  /** For a write that reads its table through the new transaction, whatever Spark has planned. */
  public Intent readingByItself() {
    readsByItself = true;
    return this;
  }

  /** Opens a transaction that holds the locks, and sees all that committed before it got them. */
  public Transaction begin(Settings settings) {
    Statement statement = Statement.current();
    if (mode == Mode.UPDATE
        && !readsByItself
        && statement.first(settings.metastore()).isPresent()) {
      throw new Refusal(
          ErrorCode.MERGE_UNSUPPORTED,
          "Spark read tables before it began the write to "
              + table
              + ", which could lose an update. Run the statement without Spark extensions.");
    }
    Transactions calls = settings.metastore().transactions();
    Deadline deadline = Deadline.after(settings.lockTimeout());
    for (int attempt = 1; ; attempt++) {
      Map<TableName, CommittedIds> before = writesToChanged(calls);
      Transaction transaction = statement.open(settings.metastore(), false);
      try {
        boolean hasWaited = lock(transaction, deadline);
        transaction.read(settings, table);
        // The metastore takes any update that committed after the open as a conflict, even one that
        // the snapshot holds. A new transaction has none.
        boolean mayRepeat = attempt < ATTEMPTS_WITHOUT_A_WAIT || hasWaited;
        if (!mayRepeat
            || before.entrySet().stream()
                .allMatch(
                    earlier ->
                        transaction.seenWrites(earlier.getKey()).commitsSince(earlier.getValue())
                            == 0)) {
          return transaction;
        }
      } catch (RuntimeException e) {
        statement.forget(transaction);
        throw e;
      }
      statement.forget(transaction);
    }
  }

  /** The writes so far to each table from which this one may remove rows. */
  private Map<TableName, CommittedIds> writesToChanged(Transactions calls) {
    Map<TableName, CommittedIds> writes = new HashMap<>();
    if (mode != Mode.SHARED) {
      CommittedIds transactions = calls.committed();
      writes.put(table.name(), calls.writes(table.name(), transactions));
      earlierLocks.forEach(
          (other, lock) -> {
            if (lock == Mode.UPDATE) {
              writes.put(other, calls.writes(other, transactions));
            }
          });
    }
    return writes;
  }

  private boolean lock(Transaction transaction, Deadline deadline) {
    boolean hasWaited = false;
    for (Map.Entry<TableName, Mode> lock : earlierLocks.entrySet()) {
      hasWaited |= transaction.lock(lock.getKey(), lock.getValue(), deadline);
    }
    hasWaited |= transaction.lock(table.name(), mode, deadline);
    return hasWaited;
  }
}
