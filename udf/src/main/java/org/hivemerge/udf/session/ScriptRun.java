package org.hivemerge.udf.session;

import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.plan.Findings;
import org.hivemerge.core.plan.Phase;
import org.hivemerge.core.plan.Receipts;
import org.hivemerge.core.plan.Step;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.HookLists;
import org.hivemerge.hooks.SessionException;

/**
 * Takes a session through a shipped script. Each stage binds the statements that the script's next
 * lines run, so a statement exists only once the checks before it have passed.
 */
public final class ScriptRun {
  private static final String STOPPED = "stopped";
  private static final String PROGRESS = "progress";

  private final ScriptState state;
  private final RunVariables variables;
  private final SessionSettings settings;
  private final GuardedWrite write;

  public ScriptRun(SessionState session) {
    state = new ScriptState(session);
    variables = state.variables;
    settings = new SessionSettings(session.getConf(), variables);
    write = new GuardedWrite(state);
  }

  /**
   * Does a stage's work and returns a line of progress. Hive compiles a call several times, even
   * after an error, so a repeat gives the same answer and does nothing.
   */
  public String enter(Stage stage) {
    String reached = state.reached();
    if (stage == Stage.END) {
      HookLists.switchOff(state.session);
      state
          .session
          .getHiveVariables()
          .keySet()
          .removeIf(name -> Option.claims(name) && Option.find(name) != Option.JAR);
    }
    if (stage == Stage.FINISH
        || stage == Stage.END
        || (stage == Stage.REPORT && reached.isEmpty())) {
      cleanUp();
      return Stage.FINISHED;
    }
    if (reached.equals(STOPPED)) {
      throw new MergeStopped(variables.get(PROGRESS), null);
    }
    if (state.isAt(stage)) {
      return variables.get(PROGRESS);
    }
    try {
      if (!stage.follows(reached)) {
        throw new Refusal(
            ErrorCode.MERGE_BAD_OPTION,
            "merge_phase was called out of turn. Run the script from its first line.");
      }
      return work(stage);
    } catch (Refusal | SessionException e) {
      throw stop(stage, String.valueOf(e.getMessage()), e);
    } catch (RuntimeException e) {
      // Hive compiles once more after an error, and would then report only the missing options.
      throw stop(stage, e.toString(), e);
    }
  }

  /** Does the slow part of an erasure's next stage ahead of it, and returns a line of progress. */
  public String search() {
    return state.isAt(Stage.SEARCH) || state.isAt(Stage.AUDIT)
        ? new EraseStages(state).search()
        : "Nothing to search for";
  }

  private String work(Stage stage) {
    if (stage == Stage.RIVALS) {
      return write.hasRivals() ? Stage.FOUND : "none";
    }
    if (stage == Stage.WRITE) {
      // A written plan has its write even when there is nothing to write.
      if (write.slot().isEmpty()) {
        return "skipped";
      }
      if (state.isAt(Stage.VERIFY)) {
        new MergeStages(state, write).requireBoundRecorded();
      }
      write.claim(state.isAt(Stage.APPLY) ? new MergeStep(state.session, variables) : null);
      return Stage.FINISHED;
    }
    if (stage.startsScript()) {
      cleanUp();
      state.begin();
      if (stage != Stage.PLAN) {
        ServerDemands.require(state.session, state.workTables());
      }
    }
    state.catalog.completeWorkTables();
    write.confirm();
    new Receipts(state.workTables(), state.contents()).require(state.handedOut());
    if (stage == Stage.REPORT) {
      if (state.isAt(Stage.APPLY) || state.isAt(Stage.VERIFY)) {
        new MergeStages(state, write).complete();
      } else if (state.isAt(Stage.REHASH)) {
        new UpkeepStages(state).complete();
      }
      cleanUp();
      return Stage.FINISHED;
    }
    if (stage.isOfMerge()) {
      return bind(stage, new MergeStages(state, write).enter(stage));
    }
    return bind(
        stage,
        stage.isOfErasure()
            ? new EraseStages(state).enter(stage)
            : new UpkeepStages(state).enter(stage));
  }

  private String bind(Stage stage, Phase phase) {
    TableName written = phase.written();
    String progress =
        phase.progress()
            + (written == null ? "" : LockHolder.notice(written, state.session.getConf()));
    // Hive has no empty statement.
    String nothing = "USE `" + state.catalog.currentDatabase() + "`";
    for (Step slot : Step.values()) {
      // The report is bound one stage early, for scripts that leave this one out.
      if (stage != Stage.VERIFY || slot != Step.REPORT) {
        variables.put(Findings.label(slot), phase.statements().getOrDefault(slot, nothing));
      }
    }
    write.expect(phase);
    settings.restore();
    settings.apply(phase.settings());
    state.reach(Findings.label(stage));
    state.handOut(phase.statements().keySet());
    variables.put(PROGRESS, progress);
    return progress;
  }

  private MergeStopped stop(Stage stage, String reason, Exception cause) {
    String message = Messages.oneLine(reason + write.committedSoFar());
    // Hive compiles a failed statement once more, and reports only the second error. Hive 3 needs
    // the write's tables for that. Hive 4 reads the variable anew, and would fail on the write
    // without CBO.
    if (stage == Stage.WRITE || (stage == Stage.RIVALS && !write.slot().isEmpty())) {
      variables.put(write.slot(), "SELECT " + stage.call());
    } else {
      cleanUp();
      if (stage == Stage.REPORT) {
        variables.put(Findings.label(Step.REPORT), "SELECT " + stage.call());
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
    state.catalog.dropWorkTables();
  }
}
