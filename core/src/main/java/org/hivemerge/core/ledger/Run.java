package org.hivemerge.core.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.hash.Digest;
import org.jspecify.annotations.Nullable;

/** A session's attempt at a run: its ledger, and the steps that it has passed so far. */
public final class Run {

  private static final String PASSED = "hive_merge_run.passed.";

  private final StepRecords records;
  private final Resumption resumption;
  private final Map<String, String> variables;
  private final @Nullable String user;

  /** Keeps the passed steps in the session's variables. */
  public Run(
      StepRecords records,
      CommitLog metastore,
      Map<String, String> variables,
      @Nullable String user) {
    this.records = records;
    this.variables = variables;
    this.user = user;
    resumption = new Resumption(metastore, records::howToSettle);
  }

  /** Goes back to the top of the script. */
  public static void restart(Map<String, String> variables) {
    variables.keySet().removeIf(name -> name.startsWith(PASSED));
  }

  public StepRecords records() {
    return records;
  }

  /** Names a step by what it is, and by how often the run has had the like. */
  public String nextName(String token, String what) {
    return what + "#" + (passedNames(token, what).size() + 1);
  }

  public boolean hasPassed(String token, String step) {
    return variables.containsKey(passedVariable(token, step));
  }

  /** A step that failed is not passed, so that a second try in this session is the same step. */
  public void pass(StepRecord step, String note) {
    variables.put(passedVariable(step.run(), step.step()), note);
  }

  /** Reads a step's last record, and brings it up to date if its commit went unrecorded. */
  public StepRecord lookUp(String token, String step) {
    StepRecord last = records.last(token, step);
    boolean done = resumption.isDone(last);
    return done && !last.is(StepState.DONE) ? record(last, StepState.DONE) : last;
  }

  /** Refuses to skip a step for something else than it was recorded for. */
  public void requireSame(StepRecord done, StepField field, @Nullable String now, String what) {
    resumption.requireSame(done, field, now, what);
  }

  /**
   * Finds the passed step that a merge repeats, and goes back to before it.
   *
   * @param what the merge's name without its number
   * @param writtenSince tells from a passed step's note whether the target was written after it
   * @return null if the merge is a new step
   */
  public @Nullable StepRecord rewindToRetried(
      StepRecord merge, String what, Predicate<String> writtenSince) {
    String token = merge.run();
    List<String> names = passedNames(token, what);
    if (names.isEmpty()) {
      return null;
    }
    List<StepRecord> passed =
        names.stream().map(name -> records.last(token, name)).collect(Collectors.toList());
    String note = variables.getOrDefault(passedVariable(token, names.get(names.size() - 1)), "");
    int retried =
        Resumption.retried(
            merge, passed, records.last(token, merge.step()), writtenSince.test(note));
    if (retried < 0) {
      return null;
    }
    names
        .subList(retried, names.size())
        .forEach(name -> variables.remove(passedVariable(token, name)));
    return passed.get(retried);
  }

  /**
   * The start of a new attempt at a step, which keeps nothing of the earlier ones but its place.
   */
  public StepRecord attemptAfter(StepRecord last) {
    return StepRecord.blank(last.run(), last.step())
        .with(StepField.RECORD_NUMBER, last.get(StepField.RECORD_NUMBER))
        .with(StepField.STARTED_AT, Instant.now().toEpochMilli())
        .with(StepField.USER_NAME, user);
  }

  /**
   * Publishes the record that follows the given one, and refuses to go on if another attempt did so
   * first.
   */
  public StepRecord record(StepRecord last, StepState state) {
    StepRecord next = last.next(state, Instant.now());
    if (records.publish(next)) {
      return next;
    }
    StepRecord other = records.last(last.run(), last.step());
    // Both may have seen the same commit.
    if (state == StepState.DONE && other.is(StepState.DONE)) {
      return other;
    }
    throw takenOver(last);
  }

  public static Refusal takenOver(StepRecord step) {
    return Refusal.of(
        ErrorCode.MERGE_CONFLICT,
        Resumption.describe(step)
            + " was taken over by another attempt with the same token. Run again when that has ended.");
  }

  /** The names of the like steps that this session has passed, in their order. */
  private List<String> passedNames(String token, String what) {
    List<String> names = new ArrayList<>();
    while (hasPassed(token, what + "#" + (names.size() + 1))) {
      names.add(what + "#" + (names.size() + 1));
    }
    return names;
  }

  private static String passedVariable(String token, String step) {
    return PASSED + Digest.of(StepRecord.blank(token, step).toString());
  }
}
