package org.hivemerge.udf.script;

import java.util.Objects;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.options.Option;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.LockHolder;
import org.hivemerge.hive.session.ServerDemands;
import org.hivemerge.hive.session.SessionException;
import org.hivemerge.hive.session.SessionSettings;
import org.hivemerge.hive.session.SessionWorkTables;
import org.hivemerge.hive.session.StatementTransaction;
import org.hivemerge.hive.sql.Phase;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.Receipts;
import org.hivemerge.hive.sql.ScriptVersion;
import org.hivemerge.hive.sql.Slot;

/**
 * Takes a session through a shipped script. Each phase binds the statements that the script's next
 * lines run, so a statement exists only once the checks before it have passed.
 */
public final class ScriptRun {
  private static final String STOPPED = "stopped";
  private static final String CALLED = "called";
  private static final String PROGRESS = "progress";
  private static final String WRITE_SLOT = "write_slot";

  private final ScriptState state;
  private final Notes variables;
  private final SessionSettings settings;
  private final CommitProtocol commit;

  public ScriptRun(SessionState session) {
    state = new ScriptState(session);
    variables = state.variables;
    settings = new SessionSettings(session.getConf(), variables);
    commit = state.commit;
  }

  /**
   * Does a phase's work and returns a line of progress. Hive compiles a call several times, even
   * after an error, so a repeat gives the same answer and does nothing.
   */
  public String enter(Phase phase) {
    String reached = state.reached();
    if (phase == Phase.END) {
      HookLists.switchOff(state.session);
      state
          .session
          .getHiveVariables()
          .keySet()
          .removeIf(name -> Option.claims(name) && Option.find(name) != Option.JAR);
    }
    if (phase == Phase.FINISH
        || phase == Phase.END
        || (phase == Phase.REPORT && reached.isEmpty())) {
      cleanUp();
      return Phase.FINISHED;
    }
    if (reached.equals(STOPPED)) {
      throw new MergeStopped(variables.get(PROGRESS), null);
    }
    if (state.isAt(phase)
        || (Phase.named(reached) != null && Phase.named(variables.get(CALLED)) == phase)) {
      return variables.get(PROGRESS);
    }
    try {
      if (!phase.follows(reached)) {
        throw new Refusal(
            ErrorCode.MERGE_BAD_OPTION,
            "merge_phase was called out of turn, because a line of the script was left out. Run the script from its first line.");
      }
      return work(phase);
    } catch (Refusal e) {
      throw stop(phase, String.valueOf(recorded(e).getMessage()), e);
    } catch (SessionException e) {
      throw stop(phase, String.valueOf(e.getMessage()), e);
    } catch (RuntimeException e) {
      // Hive compiles once more after an error, and would then report only the missing options.
      throw stop(phase, e.toString(), e);
    }
  }

  /** Does the slow part of an erasure's next phase ahead of it, and returns a line of progress. */
  public String search() {
    return state.isAt(Phase.SEARCH) || state.isAt(Phase.AUDIT)
        ? new ErasePhases(state).search()
        : "Nothing to search for";
  }

  private String work(Phase phase) {
    if (phase == Phase.RIVALS) {
      return commit.hasConcurrentWrite() ? Phase.FOUND : "none";
    }
    if (phase == Phase.WRITE) {
      return claim();
    }
    if (phase.startsScript()) {
      begin(phase);
    }
    new SessionWorkTables(state.session).grantToCreator();
    commit.confirm();
    new Receipts(state.workTables(), state.contents()).require(state.handedOut());
    if (phase == Phase.REPORT) {
      complete();
      cleanUp();
      return Phase.FINISHED;
    }
    variables.put(CALLED, phase.label());
    if (!state.chainsPhases()) {
      return bind(phase, planOf(phase));
    }
    PhaseChain chain = new PhaseChain(state, phase);
    PhasePlan plan = chain.follow();
    return bind(chain.end(), plan);
  }

  private void complete() {
    if (state.isAt(Phase.VERIFY)) {
      new MergePhases(state).complete();
    } else if (state.isAt(Phase.REHASH)) {
      new UpkeepPhases(state).complete();
    } else if (state.isAt(Phase.ROLLBACK_FORGET)) {
      new RollbackPhases(state).complete();
    } else if (state.isAt(Phase.READMIT)) {
      new ErasePhases(state).complete();
    }
  }

  private Refusal recorded(Refusal refusal) {
    if (state.beganWith(Phase.PREPARE) && commit.committedSoFar().isEmpty()) {
      try {
        state.jobIfAny().ifPresent(job -> job.refused(refusal.code()));
      } catch (Refusal | SessionException unrecorded) {
        // The options may name no target, or one that the user may not write.
      }
    }
    return commit.refused(refusal);
  }

  private void begin(Phase first) {
    String version = state.reached();
    cleanUp();
    state.begin(first);
    if (first == Phase.PREPARE) {
      PhaseChain.bindCalls(state);
      new MergePhases(state).announce();
    }
    ScriptVersion.require(version, !state.writtenPlan().isEmpty(), state.server);
    if (first != Phase.PLAN) {
      ServerDemands.require(state.session, state.workTables());
    }
  }

  private PhasePlan planOf(Phase phase) {
    if (phase.isOfMerge()) {
      return new MergePhases(state).enter(phase);
    }
    if (phase.isOfErasure()) {
      return new ErasePhases(state).enter(phase);
    }
    if (phase.isOfReview()) {
      return new ReviewPhases(state).enter(phase);
    }
    return phase.isOfRollback()
        ? new RollbackPhases(state).enter(phase)
        : new UpkeepPhases(state).enter(phase);
  }

  /** Runs while a write compiles. */
  private String claim() {
    // A written plan has its write even when there is nothing to write.
    if (!commit.isWriting()) {
      return "skipped";
    }
    if (state.isAt(Phase.VERIFY)) {
      new MergePhases(state).requireBoundRecorded();
    }
    StatementTransaction transaction = new StatementTransaction(state.session);
    if (!transaction.isOfExplain()) {
      transaction.requireOpen(commit.write().table());
      commit.claim(transaction);
      if (state.isAt(Phase.APPLY) && commit.record().is(StepState.COMMITTING)) {
        transaction.showToHooks(commit.record());
      }
    }
    return Phase.FINISHED;
  }

  private String bind(Phase phase, PhasePlan plan) {
    Write write = plan.write();
    String progress =
        plan.progress()
            + (write == null ? "" : LockHolder.notice(write.table(), state.session.getConf()));
    String nothing = state.idleStatement();
    for (Slot slot : Slot.values()) {
      // Beeline's --force exits by the last line, so that one must fail until it has a result.
      String idle = slot == Slot.REPORT ? Phase.REPORT.bareCall() : nothing;
      variables.put(slot.label(), plan.statements().getOrDefault(slot, idle));
    }
    if (write != null) {
      commit.expect(write);
      variables.put(WRITE_SLOT, Objects.requireNonNull(plan.writeSlot()).label());
    }
    settings.restore();
    settings.apply(plan.settings());
    state.reach(phase.label());
    state.handOut(plan.statements().keySet());
    variables.put(PROGRESS, progress);
    return progress;
  }

  private MergeStopped stop(Phase phase, String reason, Exception cause) {
    String message = Messages.oneLine(reason + commit.committedSoFar());
    // Hive compiles a failed statement once more, and reports only the second error. Hive 3 needs
    // the write's tables for that. Hive 4 reads the variable anew, and would fail on the write
    // without CBO.
    if (phase == Phase.WRITE || (phase == Phase.RIVALS && commit.isWriting())) {
      variables.put(variables.get(WRITE_SLOT), phase.bareCall());
    } else {
      cleanUp();
      if (phase == Phase.REPORT) {
        variables.put(Slot.REPORT.label(), phase.bareCall());
      } else if (phase.isOfMerge()) {
        PhaseChain.bindCalls(state);
      }
    }
    state.reach(STOPPED);
    variables.put(PROGRESS, message);
    return new MergeStopped(message, cause);
  }

  /** Also clears up after an earlier script whose statement failed, which had no chance to. */
  private void cleanUp() {
    settings.restore();
    variables.clear();
    new SessionWorkTables(state.session).dropAll();
  }
}
