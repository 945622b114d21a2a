package org.hivemerge.udf.session;

import java.util.Locale;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StatementText;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.Attempt;
import org.hivemerge.hooks.Transactions;

/** Watches the transaction of a merge's one write, from its compilation to just after its end. */
final class TargetWrite {
  private static final String EXPECTED = "write.expected";
  private static final String TRANSACTION = "write.transaction";
  private static final String WRITES_BEFORE = "write.writes_before";

  private final SessionState session;
  private final RunVariables variables;
  private final TableName target;
  private final Transactions transactions = new Transactions();

  TargetWrite(SessionState session, RunVariables variables, TableName target) {
    this.session = session;
    this.variables = variables;
    this.target = target;
  }

  void expect() {
    variables.put(EXPECTED, "true");
  }

  /** Runs while the write compiles, which Hive can do several times and in several transactions. */
  void claim(boolean partitioned, MergeStep step) {
    // The manager holds the settings of the statement in hand, with its snapshot.
    Configuration statement = ((Configurable) session.getTxnMgr()).getConf();
    long transaction = Transactions.current(session);
    String text = StatementText.normalize(String.valueOf(statement.getRaw("hive.query.string")));
    if (transaction == 0 || text.toUpperCase(Locale.ROOT).startsWith("EXPLAIN")) {
      return;
    }
    Attempt attempt = new Attempt(statement);
    if (!variables.get(TRANSACTION).equals(Long.toString(transaction))) {
      long seen =
          transactions.committedWrites(target.toString(), snapshotBefore(transaction, statement));
      if (TargetLease.isNeeded(partitioned, statement)) {
        TargetLease.take(
            target, transaction, String.valueOf(session.getUserName()), attempt.queryId());
        // The last holder may have committed between the snapshot and the lease, unseen by the
        // guard.
        if (transactions.committedWrites(target.toString()) > seen) {
          throw new Refusal(
              ErrorCode.MERGE_CONFLICT,
              target + " changed during the merge, and nothing was written. Run the merge again.");
        }
      }
      step.committing(transaction, seen, attempt.queryId());
      variables.put(TRANSACTION, Long.toString(transaction));
      variables.put(WRITES_BEFORE, Long.toString(seen));
    }
    step.showToHooks(attempt);
  }

  /**
   * Refuses to go on unless the write has committed, which a client that ignores errors does not
   * ensure. Returns true if a write that it could not see has committed as well.
   */
  boolean confirm() {
    if (variables.get(EXPECTED).isEmpty()) {
      return false;
    }
    String transaction = variables.get(TRANSACTION);
    long newWrites =
        transaction.isEmpty() || transactions.isOpenOrAborted(Long.parseLong(transaction))
            ? 0
            : transactions.committedWrites(target.toString())
                - Long.parseLong(variables.get(WRITES_BEFORE));
    if (newWrites < 1) {
      throw new Refusal(
          ErrorCode.MERGE_CONFLICT,
          "The write to " + target + " did not commit. Run the merge again.");
    }
    variables.put(EXPECTED, "");
    return newWrites > 1;
  }

  /** A snapshot's text starts with its highest transaction. This one leaves out the write's own. */
  private static String snapshotBefore(long transaction, Configuration statement) {
    String snapshot = statement.get(ValidTxnList.VALID_TXNS_KEY);
    int colon = snapshot.indexOf(':');
    return Math.min(transaction - 1, Long.parseLong(snapshot.substring(0, colon)))
        + snapshot.substring(colon);
  }
}
