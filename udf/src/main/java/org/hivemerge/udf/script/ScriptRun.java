package org.hivemerge.udf.script;

import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.commit.CommitProtocol;
import org.hivemerge.core.commit.Notes;
import org.hivemerge.core.commit.Write;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.options.Option;
import org.hivemerge.hive.scripts.PhaseChain;
import org.hivemerge.hive.scripts.Script;
import org.hivemerge.hive.session.HookLists;
import org.hivemerge.hive.session.LockHolder;
import org.hivemerge.hive.session.ServerDemands;
import org.hivemerge.hive.session.SessionException;
import org.hivemerge.hive.session.SessionSettings;
import org.hivemerge.hive.session.SessionWorkTables;
import org.hivemerge.hive.session.StatementTransaction;
import org.hivemerge.hive.sql.PhaseCalls;
import org.hivemerge.hive.sql.PhasePlan;
import org.hivemerge.hive.sql.ScriptVersion;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Answers a session's calls of merge_phase, and leaves the session as it was when its script ends.
 */
public final class ScriptRun {
  /** Clears up at any time. */
  private static final String FINISH = "finish";

  /** Clears up, and ends the session's run. */
  private static final String END = "end";

  private static final String STOPPED = "stopped";
  private static final String CALLED = "called";
  private static final String PROGRESS = "progress";

  private final ScriptState state;
  private final Notes notes;
  private final SessionSettings settings;
  private final CommitProtocol commit;
  private @Nullable PhaseChain chain;

  public ScriptRun(SessionState session) {
    state = new ScriptState(session);
    notes = state.notes;
    settings = new SessionSettings(session.getConf(), notes);
    commit = state.commit;
  }

  /**
   * Does a call's work and returns a line of progress. Hive compiles a call several times, even
   * after an error, so a repeat gives the same answer and does nothing.
   */
  public String enter(String name) {
    String reached = notes.get(PhaseChain.REACHED);
    if (name.equals(END)) {
      HookLists.switchOff(state.session);
      state
          .session
          .getHiveVariables()
          .keySet()
          .removeIf(variable -> Option.claims(variable) && Option.find(variable) != Option.JAR);
    }
    if (name.equals(FINISH)
        || name.equals(END)
        || (name.equals(PhaseCalls.REPORT) && reached.isEmpty())) {
      cleanUp();
      return PhaseCalls.FINISHED;
    }
    if (reached.equals(STOPPED)) {
      throw new MergeStopped(notes.get(PROGRESS), null);
    }
    String phase = PhaseChain.phaseIn(notes);
    if (!phase.isEmpty() && (name.equals(phase) || name.equals(notes.get(CALLED)))) {
      return notes.get(PROGRESS);
    }
    try {
      return phase.isEmpty() ? begin(name, reached) : resume(name);
    } catch (Refusal e) {
      throw stop(name, String.valueOf((chain == null ? e : chain.job.refused(e)).getMessage()), e);
    } catch (SessionException e) {
      throw stop(name, String.valueOf(e.getMessage()), e);
    } catch (RuntimeException e) {
      // Hive compiles once more after an error, and would then report only the missing options.
      throw stop(name, e.toString(), e);
    }
  }

  /** Does the slow part of an erasure's next phase ahead of it, and returns a line of progress. */
  public String search() {
    return PhaseChain.phaseIn(notes).equals("search")
        ? "Tables and partitions whose files hold erased keys: "
            + state.erasedFiles().search().size()
        : "Nothing to search for";
  }

  /** Takes what the script's first line has announced. */
  private String begin(String name, String version) {
    if (version.isEmpty()) {
      throw outOfTurn();
    }
    cleanUp();
    chain = Script.named(name).map(script -> new PhaseChain(script, state)).orElse(null);
    state.begin(name);
    if (chain != null) {
      chain.bindCalls();
      chain.job.announce();
    }
    ScriptVersion.require(version, !state.writtenPlan().isEmpty(), state.server());
    if (chain == null) {
      throw outOfTurn();
    }
    if (!name.equals(Script.PLAN.label())) {
      ServerDemands.require(state.session, state.workTables());
    }
    chain.job.open();
    return follow(chain, name);
  }

  private String resume(String name) {
    chain = new PhaseChain(state.script().orElseThrow(ScriptRun::outOfTurn), state);
    if (name.equals(PhaseCalls.CONCURRENT)) {
      return commit.hasConcurrentWrite() ? PhaseCalls.FOUND : "none";
    }
    if (name.equals(PhaseCalls.WRITE)) {
      return claim(chain);
    }
    if (!name.equals(chain.next())) {
      throw outOfTurn();
    }
    SessionWorkTables.grantToCreator(state.session);
    commit.confirm();
    chain.requireReceipts();
    if (!name.equals(PhaseCalls.REPORT)) {
      return follow(chain, name);
    }
    chain.job.finish();
    cleanUp();
    return PhaseCalls.FINISHED;
  }

  private String follow(PhaseChain phases, String called) {
    notes.put(CALLED, called);
    // Hive has no empty statement.
    PhasePlan plan = phases.follow("USE " + Sql.name(state.catalog().currentDatabase()));
    Write write = plan.write();
    String progress =
        phases.progress()
            + (write == null ? "" : LockHolder.notice(write.table(), state.session.getConf()));
    settings.restore();
    settings.apply(plan.settings());
    notes.put(PROGRESS, progress);
    return progress;
  }

  /** Runs while a write compiles. */
  private String claim(PhaseChain phases) {
    // A written plan has its write even when there is nothing to write.
    if (!commit.isWriting()) {
      return "skipped";
    }
    phases.requireReceipts();
    StatementTransaction transaction = new StatementTransaction(state.session);
    if (!transaction.isOfExplain()) {
      transaction.requireOpen(commit.write().table());
      commit.claim(transaction);
      if (commit.write().kind() == Write.Kind.TARGET && commit.record().is(StepState.COMMITTING)) {
        transaction.showToHooks(commit.record());
      }
    }
    return PhaseCalls.FINISHED;
  }

  private MergeStopped stop(String name, String reason, Exception cause) {
    String message = Messages.oneLine(reason + commit.committedSoFar());
    // Hive compiles a failed statement once more, and reports only the second error. Hive 3 needs
    // the write's tables for that. Hive 4 reads the variable anew, and would fail on the write
    // without CBO.
    if (commit.isWriting()
        && (name.equals(PhaseCalls.WRITE) || name.equals(PhaseCalls.CONCURRENT))) {
      notes.put(PhaseChain.phaseIn(notes), PhaseCalls.bare(name));
    } else {
      cleanUp();
      notes.put(PhaseCalls.REPORT, PhaseCalls.bare(PhaseCalls.REPORT));
      if (chain != null) {
        chain.bindCalls();
      }
    }
    notes.put(PhaseChain.REACHED, STOPPED);
    notes.put(PROGRESS, message);
    return new MergeStopped(message, cause);
  }

  /** Also clears up after an earlier script whose statement failed, which had no chance to. */
  private void cleanUp() {
    settings.restore();
    notes.clear();
    SessionWorkTables.dropAll(state.session);
  }

  private static Refusal outOfTurn() {
    return Refusal.of(
        ErrorCode.MERGE_BAD_OPTION,
        "merge_phase was called out of turn, because a line of the script was left out. Run the script from its first line.");
  }
}
