package org.hivemerge.hive.session;

import java.util.Locale;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.commit.OpenTransaction;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.StatementText;

/** The transaction of the statement that Hive is compiling. */
public final class StatementTransaction implements OpenTransaction {
  private final SessionState session;
  private final Configuration statement;

  public StatementTransaction(SessionState session) {
    this.session = session;
    // The manager holds the settings of the statement in hand, with its snapshot.
    statement = ((Configurable) session.getTxnMgr()).getConf();
  }

  /** Such a statement writes nothing. */
  public boolean isOfExplain() {
    String text = StatementText.normalize(String.valueOf(statement.getRaw("hive.query.string")));
    return text.toUpperCase(Locale.ROOT).startsWith("EXPLAIN");
  }

  public void requireOpen(TableName written) {
    if (id() == 0 || snapshot().isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_SERVER,
          "Hive compiles the write to "
              + written
              + " outside a transaction, so other writers could change the same rows unnoticed. It was not run. Use a server that docs/reference/servers.md lists.");
    }
  }

  /** If they are on, the hooks then record a failure of the statement at once. */
  public void showToHooks(StepRecord merge) {
    new StatementStep(statement).set(merge);
  }

  @Override
  public long id() {
    return SessionCommitLog.current(session);
  }

  @Override
  public String snapshot() {
    return statement.get(ValidTxnList.VALID_TXNS_KEY, "");
  }

  @Override
  public String queryId() {
    return new StatementStep(statement).queryId();
  }

  /** A snapshot's text starts with its highest transaction. */
  @Override
  public CommittedIds visibleWrites(TableName table) {
    String snapshot = snapshot();
    int colon = snapshot.indexOf(':');
    long highest = Math.min(id() - 1, Long.parseLong(snapshot.substring(0, colon)));
    return new SessionCommitLog().writes(table, highest + snapshot.substring(colon));
  }

  @Override
  public boolean takeLease(Write write) {
    boolean needed =
        TargetLease.isNeeded(write.table(), write.kind() == Write.Kind.TARGET, statement);
    if (needed) {
      TargetLease.take(write.table(), id(), session);
    }
    return needed;
  }
}
