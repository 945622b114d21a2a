package org.hivemerge.udf.session;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.ledger.TableWrites;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.Attempt;
import org.hivemerge.hooks.HookLists;
import org.hivemerge.hooks.Run;
import org.hivemerge.hooks.Transactions;
import org.hivemerge.ledger.Ledger;

/** A merge as one step in the ledger. It needs no hooks, and does nothing without a ledger. */
final class MergeStep {
  private static final String RECORD = "step.record";
  private static final String UNCHECKED = "step.unchecked";

  private final SessionState session;
  private final RunVariables variables;

  MergeStep(SessionState session, RunVariables variables) {
    this.session = session;
    this.variables = variables;
  }

  /**
   * Looks the merge up.
   *
   * @param ownToken serves if the run has none, which leaves a record but nothing to skip
   */
  void open(MergeOptions options, String ownToken) {
    RunOptions runOptions = Run.options(session);
    if (runOptions.ledger() == null || options.dryRun()) {
      return;
    }
    Run run = Run.of(session);
    run.ledger().requireWritable();
    String token = runOptions.token() == null ? ownToken : runOptions.token();
    String name = options.step() == null ? run.nextName(token, nameOf(options)) : options.step();
    String digest = Digest.of(options.meaning());
    StepRecord last = run.lookUp(token, name);
    if (last.is(StepState.DONE)) {
      Resumption.requireSame(last, StepField.DIGEST, digest, "other options");
      remember(last);
    } else {
      remember(
          run.attemptAfter(last)
              .with(StepField.DIGEST, digest)
              .with(StepField.TARGET, options.target())
              .with(StepField.KIND, StepKind.MERGE));
    }
  }

  /** Makes this merge the earlier step that it repeats, if the session has passed one. */
  void recognizeRetry(MergeOptions options, Findings findings) {
    String token = record().run();
    if (!isRecorded() || options.step() != null || HookLists.areOnFor(session, token)) {
      return;
    }
    Run run = Run.of(session);
    List<String> names = run.passedNames(token, nameOf(options));
    if (names.isEmpty()) {
      return;
    }
    List<StepRecord> passed =
        names.stream().map(name -> run.ledger().last(token, name)).collect(Collectors.toList());
    String noted = run.noteOn(token, names.get(names.size() - 1));
    int retried =
        Resumption.retried(
            record().with(StepField.FINGERPRINT, findings.fingerprint()),
            passed,
            run.ledger().last(token, record().step()),
            noted.isEmpty() || writes(options).commitsSince(TableWrites.parse(noted)) > 0);
    if (retried >= 0) {
      run.rewind(token, names.subList(retried, names.size()));
      remember(passed.get(retried));
    }
  }

  /** Tells whether an earlier attempt completed the merge. */
  boolean wasDone() {
    return record().is(StepState.DONE);
  }

  /** False once the batch of a completed merge has been compared, or if it cannot be. */
  boolean needsPlan() {
    return !wasDone()
        || (record().get(StepField.FINGERPRINT) != null && variables.get(UNCHECKED).isEmpty());
  }

  void skipWithoutPlan() {
    variables.put(UNCHECKED, "true");
  }

  /** Tells whether a later step of the run has written one of the tables. */
  boolean laterStepChanged(Collection<TableName> tables) {
    StepRecord merge = record();
    Ledger ledger = Run.of(session).ledger();
    return ledger.stepsIn(ledger.folderOf(merge.run())).stream()
        .filter(step -> step.number(StepField.STARTED_AT) > merge.number(StepField.STARTED_AT))
        .anyMatch(step -> !step.is(StepState.FAILED) && tables.stream().anyMatch(step::writes));
  }

  void requireSameBatch(Findings findings) {
    Resumption.requireSame(
        record(), StepField.FINGERPRINT, findings.fingerprint(), "another batch");
    skipWithoutPlan();
  }

  void count(Findings findings) {
    if (isRecorded()) {
      remember(findings.countInto(record()));
    }
  }

  /** Comes before the write, so that no commit can go unrecorded. */
  void committing(long transaction, long writesBefore, String queryId) {
    if (isRecorded()) {
      Run run = Run.of(session);
      StepRecord attempt = record();
      // Hive may have tried the write before, in another transaction.
      StepRecord last = run.lookUp(attempt.run(), attempt.step());
      if (last.is(StepState.DONE)) {
        throw Run.takenOver(attempt);
      }
      remember(
          run.record(
              attempt
                  .with(StepField.RECORD_NUMBER, last.get(StepField.RECORD_NUMBER))
                  .with(StepField.TRANSACTION_ID, transaction)
                  .with(StepField.WRITES_BEFORE, writesBefore)
                  .with(StepField.QUERY_ID, queryId),
              StepState.COMMITTING));
    }
  }

  /** If they are on, the hooks record a failure of the write at once. */
  void showToHooks(Attempt write) {
    if (isRecorded()) {
      write.set(record());
    }
  }

  void done(MergeOptions options) {
    if (isRecorded()) {
      Run run = Run.of(session);
      run.pass(
          wasDone() ? record() : run.record(record(), StepState.DONE), writes(options).toString());
    }
  }

  /** For a write that committed but needs mending, which no rerun may skip in silence. */
  void failed() {
    if (isRecorded()) {
      Run.of(session).record(record(), StepState.FAILED);
    }
  }

  StepRecord record() {
    return StepRecord.parse(variables.get(RECORD));
  }

  private static String nameOf(MergeOptions options) {
    return "merge " + options.target();
  }

  private static TableWrites writes(MergeOptions options) {
    return new Transactions().writes(options.target().toString());
  }

  private boolean isRecorded() {
    return !variables.get(RECORD).isEmpty();
  }

  private void remember(StepRecord record) {
    variables.put(RECORD, record.toString());
  }
}
