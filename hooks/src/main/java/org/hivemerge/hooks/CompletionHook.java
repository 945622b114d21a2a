package org.hivemerge.hooks;

import org.apache.hadoop.hive.ql.HiveDriverRunHook;
import org.apache.hadoop.hive.ql.HiveDriverRunHookContext;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.WriteEntity;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.Api;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.Runs;
import org.hivemerge.hive.session.SessionCommitLog;
import org.hivemerge.hive.session.SessionException;
import org.hivemerge.hive.session.StatementStep;
import org.jspecify.annotations.Nullable;

/**
 * Records how far a step has come. Hive calls the post-execution hook before the commit, so only
 * the driver's hook after it may call a step done. Settings hold this class's name.
 */
@Api
public final class CompletionHook implements ExecuteWithHookContext, HiveDriverRunHook {
  @Override
  public void run(HookContext context) throws HiveException {
    SessionState session = SessionState.get();
    StatementStep attempt = new StatementStep(context.getConf());
    try {
      if (HookLists.areOn(session)
          && !attempt.isExamined()
          && context.getHookType() == HookContext.HookType.PRE_EXEC_HOOK
          && !context.getOutputs().stream().allMatch(WriteEntity::isTempURI)) {
        HookLists.requireComplete(context.getConf());
      }
      StepRecord record = attempt.record();
      StepState reached = record == null ? null : stateAfter(record, context);
      if (record != null && reached != null) {
        StepRecord current =
            reached == StepState.FAILED
                ? record
                : record.with(StepField.TRANSACTION_ID, SessionCommitLog.current(session));
        attempt.set(Runs.of(session).record(current, reached));
      }
    } catch (Refusal | SessionException e) {
      // An error here would hide the statement's own, and a rerun can do without this record.
      if (context.getHookType() != HookContext.HookType.ON_FAILURE_HOOK) {
        throw new HiveException(e.getMessage(), e);
      }
      SessionState.getConsole().printError(e.getMessage());
    }
  }

  @Override
  public void preDriverRun(HiveDriverRunHookContext context) {}

  @Override
  public void postDriverRun(HiveDriverRunHookContext context) throws HiveException {
    StepRecord record = new StatementStep(context.getConf()).record();
    SessionState session = SessionState.get();
    // A merge has one more check to make, and then records itself.
    if (record == null || (record.kind() == StepKind.MERGE && !record.is(StepState.DONE))) {
      return;
    }
    try {
      Run run = Runs.of(session);
      if (record.is(StepState.COMMITTING) && SessionCommitLog.current(session) == 0) {
        run.record(record, StepState.DONE);
      }
      run.pass(record, "");
    } catch (Refusal | SessionException e) {
      throw new HiveException(e.getMessage(), e);
    }
  }

  /** Returns null if there is nothing to record. */
  private static @Nullable StepState stateAfter(StepRecord record, HookContext context) {
    boolean started = record.is(StepState.STARTED);
    switch (context.getHookType()) {
      case PRE_EXEC_HOOK:
        return record.get(StepField.STATE) == null ? StepState.STARTED : null;
      case POST_EXEC_HOOK:
        return started ? StepState.COMMITTING : null;
      default:
        boolean undone =
            record.kind().isAtomic()
                ? started || record.is(StepState.COMMITTING)
                : started && record.kind() == StepKind.PLAIN && FailedPlan.leftNothing(context);
        return undone ? StepState.FAILED : null;
    }
  }
}
