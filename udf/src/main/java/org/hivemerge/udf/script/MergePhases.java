package org.hivemerge.udf.script;

import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.RecordedMerge;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.record.Job;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.sidetables.EventMemory;
import org.hivemerge.hive.session.Abilities;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.RewriteHazards;
import org.hivemerge.hive.session.Runs;
import org.hivemerge.hive.session.SessionCatalog;
import org.hivemerge.hive.session.StaleMemory;
import org.hivemerge.hive.sql.ExtractsSql;
import org.hivemerge.hive.sql.MergePlan;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.Report;
import org.hivemerge.hive.sql.SideTablePlan;
import org.hivemerge.hive.sql.Slot;
import org.hivemerge.hive.sql.WrittenPlan;
import org.jspecify.annotations.Nullable;

/** The work of merge.hql's phases. */
final class MergePhases {
  private static final String SCHEMAS = "schemas";

  private final ScriptState state;
  private final SessionCatalog catalog;

  private final CommitProtocol commit;
  private @Nullable MergeOptions options;
  private @Nullable MergePlan plan;

  MergePhases(ScriptState state) {
    this.state = state;

    catalog = state.catalog;
    commit = state.commit;
  }

  PhasePlan enter(Phase phase) {
    if (phase == Phase.PREPARE) {
      return begin();
    }
    if (phase == Phase.DIFF) {
      return beginDiff();
    }
    if (state.isDiff() && phase.compareTo(Phase.FETCH) > 0) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION, "A diff writes nothing. Run merge.hql from its first line.");
    }
    if (phase == Phase.VERIFY) {
      StepRecord counts =
          commit.isSkipped() ? commit.record() : state.findings().countInto(StepRecord.EMPTY);
      return verify().withReport(Report.select(counts));
    }
    if (commit.isSkipped()) {
      return skipped();
    }
    // Most merges have neither, and need not look at their tables again.
    if (phase == Phase.RESERVE && !options().has(Option.VERSION_ID)) {
      return PhasePlan.idle(SideTablePlan.NO_IDS);
    }
    if (phase == Phase.REJECT && !options().rejects()) {
      return PhasePlan.idle(SideTablePlan.NO_REJECTS);
    }
    return resume(phase);
  }

  /** Finds the target and its ledger before anything else can be refused. */
  void announce() {
    state
        .outline()
        .ifPresent(
            outline -> {
              String ledger = outline.get(Option.LEDGER);
              if (ledger != null) {
                state.session.getHiveVariables().put(Runs.DEFAULT_LEDGER, ledger);
              }
              if (!outline.isDryRun()) {
                commit.announce(outline.target(), Runs.options(state.session), ownToken());
                state.jobIfAny().ifPresent(job -> state.announce(Job.Kind.MERGE));
              }
            });
  }

  void complete() {
    if (commit.isSkipped()) {
      state.jobIfAny().ifPresent(job -> job.skip(commit.record()));
    } else {
      RecordedMerge.finish(options(), state.job(), commit.ownWrites(options().target()));
    }
    commit.finish(options().target(), () -> plan().merge().requireNoDuplicates(state.findings()));
  }

  /** Runs while the delete of old events compiles. */
  void requireBoundRecorded() {
    plan().sideTables().requireBoundRecorded();
  }

  private PhasePlan verify() {
    if (!overlapped() && !options().has(Option.OLDEST_EVENT)) {
      return PhasePlan.idle("Finished");
    }
    try {
      return plan().verify(overlapped());
    } catch (Refusal tablesHaveMovedOn) {
      // A skipped merge only catches up on its pruning, which the next one does as well.
      if (commit.wasDone()) {
        return PhasePlan.idle("Finished");
      }
      throw tablesHaveMovedOn;
    }
  }

  private PhasePlan begin() {
    MergeOptions options = options();
    commit.open(options, Runs.options(state.session), ownToken());
    state.jobIfAny().ifPresent(job -> state.openJob());
    if (!commit.wasDone()) {
      RecordedMerge.requireFitting(options, state.job());
    }
    bindWrittenPlan();
    MergePlan plan = commit.wasDone() ? planToCompareBatches(options) : plan();
    if (plan == null) {
      commit.skip();
      return skipped();
    }
    state.variables.put(SCHEMAS, plan.merge().fingerprint());
    RewriteHazards.requireNone(state.session, options.target());
    PhasePlan prepare = plan.prepare();
    String notice = commit.noticeOfRollback();
    return notice.isEmpty() ? prepare : prepare.saying(prepare.progress() + ". " + notice);
  }

  private PhasePlan beginDiff() {
    RecordedMerge.requireFitting(options(), state.openJob());
    MergePlan plan = plan();
    // Its options are refused now, and not after the costly phases.
    new ReviewPhases(state).plan(plan.merge());
    commit.open(options(), RunOptions.NONE, ownToken());
    state.variables.put(SCHEMAS, plan.merge().fingerprint());
    return plan.prepare()
        .saying("Trying a merge of " + plan.merge().describe() + ". Nothing is written");
  }

  private String ownToken() {
    return "untitled-" + Long.toHexString(state.id());
  }

  /** Returns null if there is no batch to compare, because the run itself has moved on from it. */
  private @Nullable MergePlan planToCompareBatches(MergeOptions options) {
    Set<TableName> sources = catalog.tablesBehind(options.source());
    if (sources.isEmpty() || !commit.canCompareBatch(options.target(), sources)) {
      return null;
    }
    try {
      return plan();
    } catch (Refusal targetWasAltered) {
      if (commit.laterStepChanged(Collections.singleton(options.target()))) {
        return null;
      }
      throw targetWasAltered;
    }
  }

  private PhasePlan resume(Phase phase) {
    MergePlan plan = plan();
    Merge merge = plan.merge();
    merge.requireFingerprint(state.variables.get(SCHEMAS));
    if (phase == Phase.GATHER) {
      commit.watch(options().target(), merge.watched(), merge::reads);
      bindWrittenPlan();
      return plan.gather();
    }
    if (phase == Phase.JUDGE) {
      return plan.judge(state.handedOut(), extracts(merge));
    }
    Findings findings = state.findings();
    switch (phase) {
      case INSPECT:
        commit.judged(
            options(), findings, HookLists.areOnFor(state.session, commit.record().run()));
        return commit.isSkipped()
            ? skipped()
            : plan.inspect(findings, recorded(merge).countsStoredRows());
      case FETCH:
        recorded(merge).accept();
        return plan.fetch(findings);
      case REMEMBER:
        return remember(plan, findings);
      case RESERVE:
        return plan.sideTables().reserve(findings);
      case REJECT:
        return plan.sideTables().reject(findings);
      case INHERIT:
        return plan.sideTables().inherit();
      case MEND:
        return plan.mend(findings);
      case APPLY:
        return plan.apply(findings);
      default:
        throw new AssertionError(phase);
    }
  }

  private PhasePlan remember(MergePlan plan, Findings findings) {
    PhasePlan remember = plan.sideTables().remember(findings, batchName());
    if (remember.statements().containsKey(Slot.ADD_COLUMNS) && Abilities.countsAlterAsWrite()) {
      commit.expectAlter(options().target());
    }
    if (remember.statements().containsKey(Slot.REMEMBER)) {
      EventMemory memory = plan.merge().memory();
      if (memory.isStale()) {
        StaleMemory.drop(memory.name(), state.session);
      }
      if (plan.sideTables().widensMemory() && Abilities.countsAlterAsWrite()) {
        commit.expectAlter(memory.name());
      }
    }
    recorded(plan.merge()).start(batchName());
    return remember;
  }

  private RecordedMerge recorded(Merge merge) {
    SortedMap<String, String> extracts = new TreeMap<>();
    if (merge.options().isStack()) {
      extracts =
          ExtractsSql.timesByOrder(state.contents().texts(ExtractsSql.table(state.workTables())));
    }
    return new RecordedMerge(merge, state.job(), state.findings(), extracts);
  }

  /** The SQL for the list of a stack's extracts, which a written plan gets as a variable. */
  private String extracts(Merge merge) {
    if (!merge.options().isStack()) {
      return "";
    }
    TableName listed = ExtractsSql.table(state.workTables());
    merge.requireFewExtracts(state.contents().rows(listed));
    String extracts = ExtractsSql.literal(state.contents().texts(listed));
    state.variables.put(ExtractsSql.VARIABLE, extracts);
    return extracts;
  }

  private void bindWrittenPlan() {
    if (!state.writtenPlan().isEmpty()) {
      new WrittenPlan(options(), catalog, state.job().trust(), state.server)
          .bindings(state.writtenPlan())
          .forEach(state.variables::put);
    }
  }

  private String batchName() {
    return EventMemory.batchName(options(), Runs.options(state.session).token());
  }

  private PhasePlan skipped() {
    return PhasePlan.idle(Resumption.skipped(commit.record()));
  }

  private boolean overlapped() {
    return commit.overlapped(options().target());
  }

  private MergeOptions options() {
    if (options == null) {
      options = state.mergeOptions();
    }
    return options;
  }

  private MergePlan plan() {
    if (plan == null) {
      plan =
          new MergePlan(
              options(),
              catalog,
              state.job().trust(),
              state.server,
              state.workTables(),
              listedPartitions());
    }
    return plan;
  }

  /** Null if the script has made no list, or if that is too long. */
  private @Nullable Set<String> listedPartitions() {
    TableName list = state.workTables().partitions();
    return state.contents().exists(list) && state.contents().rows(list) <= Findings.MOST_PARTITIONS
        ? state.contents().texts(list)
        : null;
  }
}
