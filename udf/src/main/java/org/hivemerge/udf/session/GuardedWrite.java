package org.hivemerge.udf.session;

import java.util.Locale;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StatementText;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.Phase;
import org.hivemerge.core.plan.Step;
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
  private static final String DATABASE = CURRENT + "database";
  private static final String TABLE = CURRENT + "table";
  private static final String TRANSACTION = CURRENT + "transaction";
  private static final String WRITES_BEFORE = CURRENT + "writes_before";
  private static final String WRITES_JUDGED = "writes_judged";
  private static final String WATCHED = "watched.";
  private static final String OVERLAPPED = "overlapped.";

  private final SessionState session;
  private final RunVariables variables;
  private final Transactions transactions = new Transactions();

  GuardedWrite(SessionState session, RunVariables variables) {
    this.session = session;
    this.variables = variables;
  }

  /**
   * From now on, another's write to the table stops ours. One that does not exist yet starts from
   * none.
   */
  void watch(TableName table, boolean exists) {
    variables.put(
        WATCHED + table,
        Long.toString(exists ? transactions.committedWrites(table.toString()) : 0));
  }

  /** Notes how many writes to the target the verdicts are sure to see. */
  void beforeVerdicts(TableName target) {
    variables.put(WRITES_JUDGED, Long.toString(transactions.committedWrites(target.toString())));
  }

  /**
   * Runs after the write has taken its snapshot, so it counts every write that the guard could see.
   */
  boolean hasRivals() {
    return slot().isEmpty()
        || !variables
            .get(WRITES_JUDGED)
            .equals(Long.toString(transactions.committedWrites(table().toString())));
  }

  /** Hive 4 counts an ALTER TABLE as a write. */
  void expectAlter(TableName table) {
    String writes = variables.get(WATCHED + table);
    if (!writes.isEmpty() && !SessionCatalog.isHive3()) {
      variables.put(WATCHED + table, Long.toString(Long.parseLong(writes) + 1));
    }
  }

  void expect(Phase phase) {
    Step slot = phase.write();
    TableName table = phase.written();
    if (slot != null && table != null) {
      variables.put(SLOT, Findings.label(slot));
      variables.put(DATABASE, table.database());
      variables.put(TABLE, table.table());
    }
  }

  /** The variable that holds the expected write. */
  String slot() {
    return variables.get(SLOT);
  }

  /**
   * Runs while the write compiles, which Hive can do several times and in several transactions.
   *
   * @param step the merge, if this is its write to the target
   */
  void claim(@Nullable MergeStep step) {
    // The manager holds the settings of the statement in hand, with its snapshot.
    Configuration statement = ((Configurable) session.getTxnMgr()).getConf();
    long transaction = Transactions.current(session);
    String text = StatementText.normalize(String.valueOf(statement.getRaw("hive.query.string")));
    if (transaction == 0 || text.toUpperCase(Locale.ROOT).startsWith("EXPLAIN")) {
      return;
    }
    Attempt attempt = new Attempt(statement);
    if (!variables.get(TRANSACTION).equals(Long.toString(transaction))) {
      TableName table = table();
      long seen =
          transactions.committedWrites(table.toString(), snapshotBefore(transaction, statement));
      if (TargetLease.isNeeded(table, slot().equals(Findings.label(Step.APPLY)), statement)) {
        TargetLease.take(
            table, transaction, String.valueOf(session.getUserName()), attempt.queryId());
        // The last holder may have committed between the snapshot and the lease, unseen by the
        // guard.
        requireWrites(table.toString(), seen);
      }
      variables
          .getAll(WATCHED)
          .forEach((watched, writes) -> requireWrites(watched, Long.parseLong(writes)));
      if (step != null) {
        step.committing(transaction, seen, attempt.queryId());
      }
      variables.put(TRANSACTION, Long.toString(transaction));
      variables.put(WRITES_BEFORE, Long.toString(seen));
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
    String transaction = variables.get(TRANSACTION);
    long before = transaction.isEmpty() ? 0 : Long.parseLong(variables.get(WRITES_BEFORE));
    long newWrites =
        transaction.isEmpty() || transactions.isOpenOrAborted(Long.parseLong(transaction))
            ? 0
            : transactions.committedWrites(table.toString()) - before;
    if (newWrites < 1) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          "The write to " + table + " did not commit. Run the script again.");
    }
    if (newWrites > 1) {
      variables.put(OVERLAPPED + table, "true");
    }
    if (!variables.get(WATCHED + table).isEmpty()) {
      variables.put(WATCHED + table, Long.toString(before + 1));
    }
    variables.removeAll(CURRENT);
  }

  /** Tells whether a write that ours could not see has committed as well. */
  boolean overlapped(TableName table) {
    return !variables.get(OVERLAPPED + table).isEmpty();
  }

  private TableName table() {
    return new TableName(variables.get(DATABASE), variables.get(TABLE));
  }

  private void requireWrites(String table, long expected) {
    if (transactions.committedWrites(table) > expected) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          table
              + " changed during the merge, and nothing was written to "
              + table()
              + ". Run the merge again.");
    }
  }

  /** A snapshot's text starts with its highest transaction. This one leaves out the write's own. */
  private static String snapshotBefore(long transaction, Configuration statement) {
    String snapshot = statement.get(ValidTxnList.VALID_TXNS_KEY);
    int colon = snapshot.indexOf(':');
    return Math.min(transaction - 1, Long.parseLong(snapshot.substring(0, colon)))
        + snapshot.substring(colon);
  }
}
