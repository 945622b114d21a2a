package org.hivemerge.spark.acid.transaction;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.hivemerge.core.acid.Lease;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.files.EmptyWrites;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Locks;
import org.hivemerge.spark.acid.metastore.Locks.Mode;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.jspecify.annotations.Nullable;

/** What a write is about to do to a table, which decides its locks. */
public final class Intent {
  /** Inserts that keep committing meanwhile conflict with nothing, so they must not stall it. */
  private static final int ATTEMPTS_WITHOUT_A_WAIT = 3;

  private final HiveTable table;
  private final Mode mode;
  private final Map<TableName, Mode> leases = new LinkedHashMap<>();
  private final Map<TableName, Mode> locks = new LinkedHashMap<>();
  private boolean writesFiles = true;

  private boolean readsByItself;

  private Intent(HiveTable table, Mode mode) {
    this.table = table;
    this.mode = mode;
    locks.put(table.name(), mode);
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

  /** For a change that takes no write id. */
  public static Intent toRedefine(HiveTable table, Mode mode) {
    Intent intent = new Intent(table, mode);
    intent.writesFiles = false;
    return intent;
  }

  /** To overwrite or truncate. */
  public static Intent toReplace(HiveTable table) {
    return new Intent(table, Mode.EXCLUSIVE);
  }

  public Intent withLease(TableName subject) {
    leases.put(Lease.on(subject), Mode.EXCLUSIVE);
    return this;
  }

  /** For a table that is read, or only gains rows. */
  public Intent alsoSharing(TableName other) {
    locks.putIfAbsent(other, Mode.SHARED);
    return this;
  }

  public Intent alsoUpdating(TableName other) {
    locks.put(other, Mode.UPDATE);
    return this;
  }

  /** For a write that reads its table through the new transaction, whatever Spark has planned. */
  public Intent readingByItself() {
    readsByItself = true;
    return this;
  }

  /** Opens a transaction that holds the locks, and sees all that committed before it got them. */
  public AcidTransaction begin(ConnectorOptions settings) {
    Statement statement = Statement.current();
    if (mode == Mode.UPDATE
        && !readsByItself
        && statement.first(settings.metastore()).isPresent()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "Spark read tables before it began the write to "
              + table
              + ", which could lose an update. Run the statement without Spark extensions.");
    }
    LockDeadline deadline = LockDeadline.after(settings.lockTimeout());
    for (int attempt = 1; ; attempt++) {
      Attempt next = new Attempt(settings, statement, deadline);
      boolean isInTurn = false;
      try {
        isInTurn = next.takeTurn(attempt < ATTEMPTS_WITHOUT_A_WAIT);
      } finally {
        if (!isInTurn) {
          statement.forget(next.transaction);
        }
      }
      if (isInTurn) {
        return next.transaction;
      }
      if ((next.turn != null && !next.turn.awaitEarlier(deadline))
          || (attempt > ATTEMPTS_WITHOUT_A_WAIT && !deadline.isAhead())) {
        throw Locks.timeout(table.toString(), " Other writes kept coming first.");
      }
    }
  }

  /** One transaction's try. */
  private final class Attempt {
    final AcidTransaction transaction;
    @Nullable WriteOrder turn;

    private final ConnectorOptions settings;
    private final LockDeadline deadline;
    private final Transactions calls;

    /** The writes before the open, to each table from which this one may remove rows. */
    private final Map<TableName, CommittedIds> before = new HashMap<>();

    Attempt(ConnectorOptions settings, Statement statement, LockDeadline deadline) {
      this.settings = settings;
      this.deadline = deadline;
      calls = settings.metastore().transactions();
      if (mode != Mode.SHARED) {
        CommittedIds transactions = calls.committed();
        locks.forEach(
            (name, lock) -> {
              if (lock != Mode.SHARED) {
                before.put(name, calls.writes(name, transactions));
              }
            });
      }
      transaction = statement.open(settings.metastore(), false);
    }

    /** Returns false if the write must begin again. */
    boolean takeTurn(boolean repeatsWithoutAWait) {
      if (transaction.lock(leases, deadline) && isOutdated(calls::writes)) {
        return false;
      }
      if (writesFiles) {
        takeWriteId();
      }
      boolean hasWaited = transaction.lockWithPlanned(locks, deadline);
      CommittedIds writes = transaction.read(settings, table).writes();
      return (turn == null || turn.isInTurn(writes))
          && !((hasWaited || repeatsWithoutAWait) && isOutdated(transaction::seenWrites));
    }

    /** Before the lock, as Hive does, so that whoever waits behind this write has a higher one. */
    private void takeWriteId() {
      boolean isHive3 = settings.metastore().isHive3();
      // Hive 3 takes the base of an aborted write as committed, so a base comes after the commit.
      if (isHive3 && mode == Mode.EXCLUSIVE) {
        transaction.outlastCommit();
      }
      turn = transaction.turn(table.name(), mode);
      if (!isHive3 && table.isPartitioned()) {
        long writeId = turn.writeId();
        EmptyWrites notes = new EmptyWrites(table, settings.hadoopConf());
        transaction.afterEnd(
            hasAborted -> {
              if (hasAborted || !transaction.hasChanged(table.name())) {
                notes.add(writeId);
              }
            });
      }
    }

    /**
     * The metastore takes any update that committed after the open as a conflict, even one that the
     * snapshot holds. A new transaction has none.
     */
    private boolean isOutdated(Function<TableName, CommittedIds> now) {
      return before.entrySet().stream()
          .anyMatch(earlier -> now.apply(earlier.getKey()).commitsSince(earlier.getValue()) > 0);
    }
  }
}
