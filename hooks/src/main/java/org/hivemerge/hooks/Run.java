package org.hivemerge.hooks;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.ledger.Digest;
import org.hivemerge.core.ledger.Resumption;
import org.hivemerge.core.ledger.RunOptions;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.options.Option;
import org.hivemerge.ledger.Ledger;

/** A session's attempt at a run: its ledger, and the steps that it has passed so far. */
public final class Run {
  /** Set by a merge whose target names a ledger, for as long as it runs. */
  public static final String DEFAULT_LEDGER = "hive_merge.default_ledger";

  private static final String PASSED = "hive_merge_run.passed.";

  private final SessionState session;
  private final Ledger ledger;

  private Run(SessionState session, String folder) {
    this.session = session;
    ledger = new Ledger(folder, session.getConf());
    try {
      // A name that does not exist, or SQL-standard authorization would visit every record.
      Rights.requireWrite(session, new Path(ledger.root(), "new-record"));
    } catch (HiveException denied) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_LEDGER,
          "Cannot write the ledger " + ledger.root() + ": " + denied.getMessage());
    }
  }

  public static RunOptions options(SessionState session) {
    Map<String, String> variables = new HashMap<>(session.getHiveVariables());
    if (Option.LEDGER.valueIn(variables) == null) {
      variables.put(Option.LEDGER.toString(), variables.getOrDefault(DEFAULT_LEDGER, ""));
    }
    return new RunOptions(variables, session.getConf()::getRaw);
  }

  /** Refuses a session that names no ledger. */
  public static Run of(SessionState session) {
    String folder = options(session).ledger();
    if (folder == null) {
      throw Option.LEDGER.refuse("is not set. Set it to the folder that records the steps.");
    }
    return new Run(session, folder);
  }

  /** Goes back to the top of the script. */
  static void restart(SessionState session) {
    session.getHiveVariables().keySet().removeIf(name -> name.startsWith(PASSED));
  }

  public Ledger ledger() {
    return ledger;
  }

  /** Names a step by what it is, and by how often the run has had the like. */
  public String nextName(String token, String what) {
    return what + "#" + (passedNames(token, what).size() + 1);
  }

  /** The names of the like steps that this session has passed, in their order. */
  public List<String> passedNames(String token, String what) {
    List<String> names = new ArrayList<>();
    while (hasPassed(token, what + "#" + (names.size() + 1))) {
      names.add(what + "#" + (names.size() + 1));
    }
    return names;
  }

  /** Goes back to before these steps. */
  public void rewind(String token, List<String> steps) {
    steps.forEach(step -> session.getHiveVariables().remove(passedVariable(token, step)));
  }

  /** What was noted when the step was passed. */
  public String noteOn(String token, String step) {
    return session.getHiveVariables().getOrDefault(passedVariable(token, step), "");
  }

  boolean hasPassed(String token, String step) {
    return session.getHiveVariables().containsKey(passedVariable(token, step));
  }

  /** A step that failed is not passed, so that a second try in this session is the same step. */
  public void pass(StepRecord step, String note) {
    session.getHiveVariables().put(passedVariable(step.run(), step.step()), note);
  }

  /** Reads a step's last record, and brings it up to date if its commit went unrecorded. */
  public StepRecord lookUp(String token, String step) {
    StepRecord last = ledger.last(token, step);
    boolean done = Resumption.isDone(last, new Transactions());
    return done && !last.is(StepState.DONE) ? record(last, StepState.DONE) : last;
  }

  /**
   * The start of a new attempt at a step, which keeps nothing of the earlier ones but its place.
   */
  public StepRecord attemptAfter(StepRecord last) {
    return StepRecord.blank(last.run(), last.step())
        .with(StepField.RECORD_NUMBER, last.get(StepField.RECORD_NUMBER))
        .with(StepField.STARTED_AT, Instant.now().toEpochMilli())
        .with(StepField.USER_NAME, session.getUserName());
  }

  /**
   * Publishes the record that follows the given one, and refuses to go on if a rival did so first.
   */
  public StepRecord record(StepRecord last, StepState state) {
    StepRecord next = last.next(state, Instant.now());
    if (ledger.publish(next)) {
      return next;
    }
    StepRecord rivals = ledger.last(last.run(), last.step());
    // Both may have seen the same commit.
    if (state == StepState.DONE && rivals.is(StepState.DONE)) {
      return rivals;
    }
    throw takenOver(last);
  }

  public static Refusal takenOver(StepRecord step) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        Resumption.describe(step)
            + " was taken over by another attempt with the same token. Run again when that has ended.");
  }

  private static String passedVariable(String token, String step) {
    return PASSED + Digest.of(StepRecord.blank(token, step).toString());
  }
}
