package org.hivemerge.udf.session;

import java.util.Collections;
import java.util.Set;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.plan.EventMemory;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.MergePlan;
import org.hivemerge.core.plan.PhasePlan;
import org.hivemerge.core.plan.Slot;
import org.hivemerge.core.plan.WrittenPlan;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.Run;
import org.jspecify.annotations.Nullable;

/** The work of merge.hql's phases. */
final class MergePhases {
  private static final String SCHEMAS = "schemas";

  private final ScriptState state;
  private final SessionCatalog catalog;
  private final GuardedWrite write;
  private final MergeStep step;
  private @Nullable MergeOptions options;

  MergePhases(ScriptState state, GuardedWrite write) {
    this.state = state;
    this.write = write;
    catalog = state.catalog;
    step = new MergeStep(state.session, state.variables);
  }

  PhasePlan enter(Phase phase) {
    if (phase == Phase.PREPARE) {
      return begin();
    }
    if (phase == Phase.VERIFY) {
      return verify();
    }
    return step.needsPlan() ? resume(phase) : skipped();
  }

  void complete() {
    if (overlapped() && state.isAt(Phase.VERIFY)) {
      try {
        plan().requireNoDuplicates(state.findings());
      } catch (Refusal duplicates) {
        step.failed();
        throw duplicates;
      }
    }
    step.done(options());
  }

  /** Runs while the delete of old events compiles. */
  void requireBoundRecorded() {
    plan().requireBoundRecorded();
  }

  private PhasePlan verify() {
    if (!overlapped() && options().oldestEvent() == null) {
      return PhasePlan.idle("Finished");
    }
    try {
      return plan().verify(overlapped(), Phase.WRITE.call());
    } catch (Refusal tablesHaveMovedOn) {
      // A skipped merge only catches up on its pruning, which the next one does as well.
      if (step.wasDone()) {
        return PhasePlan.idle("Finished");
      }
      throw tablesHaveMovedOn;
    }
  }

  private PhasePlan begin() {
    MergeOptions options = options();
    String ledger = options.given().get(Option.LEDGER);
    if (ledger != null) {
      state.session.getHiveVariables().put(Run.DEFAULT_LEDGER, ledger);
    }
    bindWrittenPlan();
    step.open(options, "untitled-" + Long.toHexString(state.id()));
    MergePlan plan = step.wasDone() ? planToCompareBatches(options) : plan();
    if (plan == null) {
      step.skipWithoutPlan();
      return skipped();
    }
    state.variables.put(SCHEMAS, plan.fingerprint());
    return plan.prepare();
  }

  /** Returns null if there is no batch to compare, because the run itself has moved on from it. */
  private @Nullable MergePlan planToCompareBatches(MergeOptions options) {
    Set<TableName> sources = catalog.tablesBehind(options.source());
    if (!step.needsPlan()
        || sources.isEmpty()
        || sources.contains(options.target())
        || step.laterStepChanged(sources)) {
      return null;
    }
    try {
      return plan();
    } catch (Refusal targetWasAltered) {
      if (step.laterStepChanged(Collections.singleton(options.target()))) {
        return null;
      }
      throw targetWasAltered;
    }
  }

  private PhasePlan resume(Phase phase) {
    MergePlan plan = plan();
    plan.requireFingerprint(state.variables.get(SCHEMAS));
    if (state.isAt(Phase.PREPARE)) {
      plan.watched().forEach(table -> write.watch(table, plan.reads(table)));
      write.beforeVerdicts(options().target());
      bindWrittenPlan();
    }
    if (phase == Phase.GATHER) {
      return plan.gather();
    }
    if (phase == Phase.JUDGE) {
      return plan.judge(state.isAt(Phase.GATHER) ? state.handedOut() : Collections.emptySet());
    }
    Findings findings = state.findings();
    if (state.isAt(Phase.JUDGE)) {
      step.recognizeRetry(options(), findings);
    }

    if (step.wasDone()) {
      step.requireSameBatch(findings);
      return skipped();
    }
    if (phase == Phase.SAMPLE) {
      return plan.sample(findings);
    }
    if (phase == Phase.FETCH) {
      return plan.fetch(findings);
    }
    if (phase == Phase.REMEMBER) {
      PhasePlan remember = plan.remember(findings, batchName(), Phase.WRITE.call());
      if (remember.statements().containsKey(Slot.ADD_COLUMNS)) {
        write.expectAlter(options().target());
      }
      if (remember.statements().containsKey(Slot.CREATE_MEMORY) && plan.hasStaleMemory()) {
        StaleMemory.drop(EventMemory.nameFor(options().target()), state);
      }
      return remember;
    }
    if (!state.isAt(Phase.REMEMBER) && plan.needsRemembering()) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION, "These options need the merge.hql that came with this jar.");
    }
    step.count(findings);
    return plan.apply(
        findings, Phase.WRITE.call(), Phase.REPORT.call(), Phase.RIVALS.answers(Phase.FOUND));
  }

  private void bindWrittenPlan() {
    if (!state.writtenPlan().isEmpty()) {
      new WrittenPlan(options(), catalog)
          .bindings(state.writtenPlan())
          .forEach(state.variables::put);
    }
  }

  private String batchName() {
    String token = Run.options(state.session).token();
    return options().source()
        + " as merged at "
        + state.start()
        + (token == null ? "" : " in run " + Messages.quote(token));
  }

  private PhasePlan skipped() {
    StepRecord done = step.record();
    return PhasePlan.reporting(Resumption.skipped(done), done, Phase.REPORT.call());
  }

  private boolean overlapped() {
    return write.overlapped(options().target());
  }

  private MergeOptions options() {
    if (options == null) {
      options = state.mergeOptions();
    }
    return options;
  }

  private MergePlan plan() {
    return new MergePlan(options(), catalog, state.workTables());
  }
}
