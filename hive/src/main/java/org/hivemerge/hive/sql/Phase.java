package org.hivemerge.hive.sql;

import java.util.Arrays;
import java.util.List;
import org.hivemerge.core.text.Labelled;
import org.jspecify.annotations.Nullable;

/** The calls of merge_phase, each with the phases that it may follow. */
public enum Phase implements Labelled {
  // merge.hql
  PREPARE,
  /** Starts diff.hql, which shares the phases up to FETCH. */
  DIFF,
  GATHER(PREPARE, DIFF),
  JUDGE(GATHER),
  INSPECT(JUDGE),
  FETCH(INSPECT),
  REMEMBER(FETCH),
  RESERVE(REMEMBER),
  REJECT(RESERVE),
  INHERIT(REJECT),
  MEND(INHERIT),
  APPLY(MEND),
  VERIFY(APPLY),

  // erase.hql, readmit.hql and erase-status.hql
  LIST,
  LIST_INHERIT(LIST),
  COUNT(LIST_INHERIT),
  SUPPRESS(COUNT),
  FORGET(SUPPRESS),
  DISCARD(FORGET),
  DELETE(DISCARD),
  SEARCH(DELETE),
  COMPACT(SEARCH),
  READMIT(COUNT),
  AUDIT,
  STATUS(AUDIT),

  // The end of diff.hql, and changes.hql
  DIFF_LIST(FETCH),
  CHANGES,
  SHOW(DIFF_LIST, CHANGES),

  // rollback.hql
  ROLLBACK,
  ROLLBACK_COUNT(ROLLBACK),
  ROLLBACK_RESERVE(ROLLBACK_COUNT),
  ROLLBACK_NOTE(ROLLBACK_RESERVE),
  ROLLBACK_APPLY(ROLLBACK_NOTE),
  ROLLBACK_FORGET(ROLLBACK_APPLY),

  // rehash.hql, check.hql, plan.hql and history.hql
  COMPARE,
  REHASH(COMPARE),
  CHECK,
  PLAN,
  HISTORY,

  /** Called by each statement that writes a lasting table. */
  WRITE(
      REMEMBER,
      RESERVE,
      REJECT,
      INHERIT,
      MEND,
      APPLY,
      VERIFY,
      LIST_INHERIT,
      SUPPRESS,
      FORGET,
      DISCARD,
      DELETE,
      READMIT,
      REHASH,
      ROLLBACK_RESERVE,
      ROLLBACK_APPLY,
      ROLLBACK_FORGET),
  /** Called by the merge's write, to ask whether another has committed since the verdicts. */
  RIVALS(APPLY),
  /** Called by the statement that prints the result. */
  REPORT(VERIFY, COMPACT, READMIT, STATUS, REHASH, CHECK, PLAN, HISTORY, SHOW, ROLLBACK_FORGET),
  /** Clears up at any time. */
  FINISH,
  /** Clears up, and ends the session's run. */
  END;

  public static final String FINISHED = "finished";
  public static final String FOUND = "found";

  @SuppressWarnings("ImmutableEnumChecker") // It never leaves this class.
  private final List<Phase> predecessors;

  Phase(Phase... predecessors) {
    this.predecessors = Arrays.asList(predecessors);
  }

  public static @Nullable Phase named(String name) {
    for (Phase phase : values()) {
      if (phase.label().equals(name)) {
        return phase;
      }
    }
    return null;
  }

  /** The statement that enters this phase. */
  public String statement() {
    return "SELECT merge_phase('" + label() + "') AS progress";
  }

  /** A condition that is true, and enters this phase while it compiles. */
  public String call() {
    return answers(FINISHED);
  }

  /** A statement that enters this phase, for a line that has nothing else to run. */
  public String bareCall() {
    return "SELECT " + call();
  }

  /**
   * A condition that tells, while a write compiles, whether another has committed since the
   * verdicts.
   */
  public static String hasConcurrentWrite() {
    return RIVALS.answers(FOUND);
  }

  private String answers(String answer) {
    return "merge_phase('" + label() + "') = '" + answer + "'";
  }

  public boolean startsScript() {
    return predecessors.isEmpty();
  }

  public boolean isOfMerge() {
    return compareTo(VERIFY) <= 0;
  }

  public boolean isOfErasure() {
    return compareTo(LIST) >= 0 && compareTo(STATUS) <= 0;
  }

  public boolean isOfReview() {
    return compareTo(DIFF_LIST) >= 0 && compareTo(SHOW) <= 0;
  }

  public boolean isOfRollback() {
    return compareTo(ROLLBACK) >= 0 && compareTo(ROLLBACK_FORGET) <= 0;
  }

  /** Takes the last phase's name, or what the script's first line has put in its place. */
  public boolean follows(String reached) {
    return startsScript()
        ? !reached.isEmpty() && named(reached) == null
        : predecessors.contains(named(reached));
  }
}
