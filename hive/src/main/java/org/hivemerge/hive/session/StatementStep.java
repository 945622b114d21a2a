package org.hivemerge.hive.session;

import org.apache.hadoop.conf.Configuration;
import org.hivemerge.core.ledger.StepRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the hooks remember of one statement. Hive makes new hook objects for each kind of call, and
 * all that they share is the statement's own copy of the settings.
 */
public final class StatementStep {
  private static final String OWNER = "hive_merge.attempt.query";
  private static final String RECORD = "hive_merge.attempt.record";

  private final Configuration statement;

  public StatementStep(Configuration statement) {
    this.statement = statement;
  }

  public String queryId() {
    return statement.get("hive.query.id", "");
  }

  /** Tells whether this statement, or one that runs it inside itself, has been looked at. */
  public boolean isExamined() {
    return statement.get(OWNER) != null;
  }

  /**
   * Notes that the statement is no step, nor is any that inherits its settings, as in EXPLAIN
   * ANALYZE.
   */
  public void ignore() {
    set(StepRecord.EMPTY);
  }

  public void set(StepRecord record) {
    statement.set(OWNER, queryId());
    statement.set(RECORD, record.toString());
  }

  /** Returns null if the statement is no step. The record has no state until the step starts. */
  public @Nullable StepRecord record() {
    String text = statement.get(RECORD, "");
    return text.isEmpty() || !queryId().equals(statement.get(OWNER))
        ? null
        : StepRecord.parse(text);
  }
}
