package org.hivemerge.udf.session;

import java.util.Locale;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StatementText;
import org.hivemerge.core.ledger.TableWrites;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.PhasePlan;
import org.hivemerge.core.plan.Slot;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.Attempt;
import org.hivemerge.hooks.Transactions;
import org.jspecify.annotations.Nullable;

/**
 * Watches the transaction of each write to a lasting table, from its compilation to just after its
 * end.
 */
final class GuardedWrite {
  private static final String CURRENT = "write.";
  private static final String SLOT = CURRENT + "slot";
  private static final String TABLE = CURRENT + "table";
  private static final String CHANGES_ROWS = CURRENT + "changes_rows";
  private static final String TRANSACTION = CURRENT + "transaction";
  private static final String SNAPSHOT = CURRENT + "snapshot";
  private static final String WRITES_SEEN = CURRENT + "writes_seen";
  private static final String WRITES_JUDGED = "writes_judged";
  private static final String WATCHED = "watched.";
  private static final String OWN_WRITES = "own_writes.";
  private static final String OVERLAPPED = "overlapped.";
  private static final String COMMITTED = "committed";

  private final SessionState session;
  private final RunVariables variables;
  private final SessionCatalog catalog;
  private final Transactions transactions = new Transactions();

  GuardedWrite(ScriptState state) {
    session = state.session;
    variables = state.variables;
    catalog = state.catalog;
  }

  /**
   * From now on, another's write to the table stops ours. One that does not exist yet starts from
   * none.
   */
  void watch(TableName table, boolean exists) {
    variables.put(WATCHED + table, (exists ? writes(table) : TableWrites.NONE).toString());
  }

  /** Notes the writes to the target that the verdicts are sure to see. */
  void beforeVerdicts(TableName target) {
    variables.put(WRITES_JUDGED, writes(target).toString());
  }

  /**
   * Runs after the write has taken its snapshot, so it counts every write that the guard could see.
   */
  boolean hasRivals() {
    return slot().isEmpty() || commitsSince(table(), variables.get(WRITES_JUDGED)) > 0;
  }

  void expectAlter(TableName table) {
    if (Abilities.countsAlterAsWrite()) {
      countOwnWrite(table);
    }
  }

  void expect(PhasePlan phase) {
    Slot slot = phase.write();
    TableName table = phase.written();
    if (slot != null && table != null) {
      variables.put(SLOT, Findings.label(slot));
      variables.put(TABLE, table.toString());
      variables.put(CHANGES_ROWS, Boolean.toString(phase.changesRows()));
    }
  }

  /** The variable that holds the expected write. */
  String slot() {
    return variables.get(SLOT);
  }

  /**
   * Runs while the write compiles. After waiting for a lock, Hive compiles it again on a newer
   * snapshot, in the same transaction or in another.
   *
   * @param step the merge, if this is its write to the target
   */
  void claim(@Nullable MergeStep step) {
    // The manager holds the settings of the statement in hand, with its snapshot.
    Configuration statement = ((Configurable) session.getTxnMgr()).getConf();
    String text = StatementText.normalize(String.valueOf(statement.getRaw("hive.query.string")));
    if (text.toUpperCase(Locale.ROOT).startsWith("EXPLAIN")) {
      return;
    }
    long transaction = Transactions.current(session);
    String snapshot = statement.get(ValidTxnList.VALID_TXNS_KEY);
    if (transaction == 0 || snapshot == null) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_SERVER,
          "Hive compiles the write to "
              + table()
              + " outside a transaction, so it cannot be guarded against other writers, and was not run. Use a server that docs/compatibility.md lists.");
    }
    Attempt attempt = new Attempt(statement);
    boolean isNew = !variables.get(TRANSACTION).equals(Long.toString(transaction));
    if (isNew || !variables.get(SNAPSHOT).equals(snapshot)) {
      TableWrites seen =
          transactions.writes(table().toString(), snapshotBefore(transaction, snapshot));
      // Events that are out of bounds concern no rival.
      if (!isOf(Slot.PRUNE_MEMORY)) {
        if (isNew) {
          lease(transaction, seen, statement);
        }
        variables
            .getAll(WATCHED)
            .forEach((watched, writes) -> requireNoRival(named(watched), writes));
      }
      if (step != null && isNew) {
        step.committing(transaction, seen.count(), attempt.queryId());
      }
      variables.put(TRANSACTION, Long.toString(transaction));
      variables.put(SNAPSHOT, snapshot);
      variables.put(WRITES_SEEN, seen.toString());
    }
    if (step != null) {
      step.showToHooks(attempt);
    }
  }

  /**
   * Refuses to go on unless the expected write has committed, which a client that ignores errors
   * does not ensure.
   */
  void confirm() {
    if (slot().isEmpty()) {
      return;
    }
    TableName table = table();
    long commits = hasCommitted() ? commitsSince(table, variables.get(WRITES_SEEN)) : 0;
    if (commits < 1) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          "The write to " + table + " did not commit. Run the script again.");
    }
    if (commits > 1) {
      variables.put(OVERLAPPED + table, "true");
    }
    if (isOf(Slot.APPLY)) {
      variables.put(COMMITTED, table.toString());
    }
    countOwnWrite(table);
    variables.removeAll(CURRENT);
  }

  /** Tells whether a write that ours could not see has committed as well. */
  boolean overlapped(TableName table) {
    return !variables.get(OVERLAPPED + table).isEmpty();
  }

  /** What an error must add once the target has been written. */
  String committedSoFar() {
    String target = variables.get(COMMITTED);
    return target.isEmpty() ? "" : " The write to " + target + " has committed.";
  }

  private void lease(long transaction, TableWrites seen, Configuration statement) {
    TableName table = table();
    if (TargetLease.isNeeded(table, isOf(Slot.APPLY), statement)) {
      TargetLease.take(table, transaction, session);
      // The last holder may have committed between the snapshot and the lease, unseen by the guard.
      if (writes(table).commitsSince(seen) > 0) {
        throw changed(table);
      }
    }
  }

  /**
   * The metastore forgets an abort that it has cleaned, and a commit only if that changed no row.
   */
  private boolean hasCommitted() {
    String transaction = variables.get(TRANSACTION);
    if (transaction.isEmpty()) {
      return false;
    }
    TransactionState state = transactions.stateOf(Long.parseLong(transaction));
    return state == TransactionState.COMMITTED
        || (state == TransactionState.FORGOTTEN
            && !Boolean.parseBoolean(variables.get(CHANGES_ROWS)));
  }

  private void requireNoRival(TableName watched, String writes) {
    if (commitsSince(watched, writes) > ownWrites(watched)) {
      throw changed(watched);
    }
  }

  private Refusal changed(TableName changed) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        changed
            + " changed during the merge, and nothing was written to "
            + table()
            + ". Run the merge again.");
  }

  private long commitsSince(TableName table, String writes) {
    return writes(table).commitsSince(TableWrites.parse(writes));
  }

  /** The name may come from a variable, so the user must be allowed to know the table. */
  private TableWrites writes(TableName table) {
    catalog.requireDescribe(table);
    return transactions.writes(table.toString());
  }

  private void countOwnWrite(TableName table) {
    variables.put(OWN_WRITES + table, Long.toString(ownWrites(table) + 1));
  }

  private long ownWrites(TableName table) {
    return Long.parseLong("0" + variables.get(OWN_WRITES + table));
  }

  private boolean isOf(Slot step) {
    return slot().equals(Findings.label(step));
  }

  private TableName table() {
    return named(variables.get(TABLE));
  }

  private static TableName named(String qualified) {
    String[] parts = qualified.split("\\.", 2);
    return new TableName(parts[0], parts[parts.length - 1]);
  }

  /** A snapshot's text starts with its highest transaction. This one leaves out the write's own. */
  private static String snapshotBefore(long transaction, String snapshot) {
    int colon = snapshot.indexOf(':');
    return Math.min(transaction - 1, Long.parseLong(snapshot.substring(0, colon)))
        + snapshot.substring(colon);
  }
}
