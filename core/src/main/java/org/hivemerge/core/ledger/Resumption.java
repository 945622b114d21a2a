package org.hivemerge.core.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.plan.Sql;
import org.jspecify.annotations.Nullable;

/** The rule that tells from a step's last record whether a rerun skips it. It never guesses. */
public final class Resumption {
  /** What only the metastore knows. It is asked only when the record leaves the question open. */
  public interface Evidence {
    TransactionState stateOf(long transaction);

    /** At most how many writes to the table have committed. */
    long committedWrites(String table);
  }

  private Resumption() {}

  /** Returns false if the step must run, and throws a {@link Refusal} if neither is safe. */
  public static boolean isDone(StepRecord last, Evidence evidence) {
    if (last.is(StepState.COMMITTING)) {
      return committed(last, evidence);
    }
    // An atomic step cannot commit without its next record, whose place the rerun takes.
    if (last.is(StepState.STARTED) && !last.kind().isAtomic()) {
      long transaction = last.number(StepField.TRANSACTION_ID);
      if (transaction > 0 && evidence.stateOf(transaction) == TransactionState.OPEN) {
        throw stillOpen(last);
      }
      throw inDoubt(last, "it stopped halfway, and no transaction takes its work back");
    }
    return last.is(StepState.DONE);
  }

  /** Refuses to skip a step for something else than it was recorded for. */
  public static void requireSame(
      StepRecord done, StepField field, @Nullable String now, String what) {
    String recorded = done.get(field);
    // An operator's mark has no digest, and holds whatever the step has become.
    if (done.get(StepField.DIGEST) != null && !Objects.equals(recorded, now)) {
      throw new Refusal(
          ErrorCode.MERGE_STEP_CHANGED,
          describe(done)
              + " was completed with "
              + what
              + ". For new work, set a new "
              + Option.RUN
              + ". "
              + howToSettle(done));
    }
  }

  /**
   * Tells a retry in a pooled connection from a script's next merge into the same target. A session
   * shows no start of a script, so only a merge with the options and the batch of a passed one is a
   * retry. While nobody else has written the target, a script may also go back to an earlier batch.
   *
   * @param passed the records of the session's earlier merges of this run and target, in their
   *     order
   * @param next the last record under the name that this merge would get
   * @param disturbed true if the target was written after the last of those
   * @return the place of the step that it repeats, or -1 for a new one
   */
  public static int retried(
      StepRecord merge, List<StepRecord> passed, StepRecord next, boolean disturbed) {
    if (!isSameWork(merge, next)) {
      for (int i = disturbed ? 0 : Math.max(0, passed.size() - 1); i < passed.size(); i++) {
        if (passed.get(i).is(StepState.DONE) && isSameWork(merge, passed.get(i))) {
          return i;
        }
      }
    }
    return -1;
  }

  /** Starts a sentence about a step. */
  public static String describe(StepRecord record) {
    String target = record.get(StepField.TARGET);
    return "Step "
        + Messages.quote(record.step())
        + " of run "
        + Messages.quote(record.run())
        + (target == null || record.step().contains(target) ? "" : " (on " + target + ")");
  }

  public static String skipped(StepRecord done) {
    return describe(done)
        + " is skipped: it has been done since "
        + Instant.ofEpochMilli(done.number(StepField.RECORDED_AT));
  }

  public static String howToSettle(StepRecord record) {
    return "To skip the step, run INSERT INTO merge_steps (run, step, state) VALUES ("
        + (Sql.text(record.run()) + ", " + Sql.text(record.step()))
        + ", 'done'). To have it run again, write 'redo' for 'done'.";
  }

  public static String howToEnd(long transaction) {
    return "If its server died, Hive aborts it after hive.txn.timeout, or an administrator can run ABORT TRANSACTIONS "
        + transaction
        + ".";
  }

  private static boolean isSameWork(StepRecord one, StepRecord other) {
    return Stream.of(StepField.DIGEST, StepField.FINGERPRINT)
        .allMatch(
            field -> one.get(field) != null && Objects.equals(one.get(field), other.get(field)));
  }

  private static boolean committed(StepRecord last, Evidence evidence) {
    long transaction = last.number(StepField.TRANSACTION_ID);
    if (transaction == 0) {
      return true; // There was nothing to commit.
    }
    switch (evidence.stateOf(transaction)) {
      case COMMITTED:
        return true;
      case OPEN:
        throw stillOpen(last);
      case ABORTED:
        if (last.kind().isAtomic()) {
          return false;
        }
        throw inDoubt(
            last, "transaction " + transaction + " was aborted, which may not have undone it");
      case FORGOTTEN:
        if (last.kind() == StepKind.MERGE && nothingFollowed(last, evidence)) {
          return false;
        }
        throw inDoubt(last, "Hive no longer knows how transaction " + transaction + " ended");
    }
    throw new AssertionError(transaction);
  }

  /** A merge may be repeated either way, unless that could overwrite a later write. */
  private static boolean nothingFollowed(StepRecord merge, Evidence evidence) {
    long writes = evidence.committedWrites(String.valueOf(merge.get(StepField.TARGET)));
    return writes <= merge.number(StepField.WRITES_BEFORE) + 1;
  }

  private static Refusal stillOpen(StepRecord last) {
    return new Refusal(
        ErrorCode.MERGE_CONFLICT,
        describe(last)
            + " is still running in transaction "
            + last.number(StepField.TRANSACTION_ID)
            + ". Run again when that has ended. "
            + howToEnd(last.number(StepField.TRANSACTION_ID)));
  }

  private static Refusal inDoubt(StepRecord last, String why) {
    return new Refusal(
        ErrorCode.MERGE_STEP_IN_DOUBT,
        describe(last)
            + " may or may not have taken effect: "
            + why
            + ". Look at what query "
            + last.get(StepField.QUERY_ID)
            + " was to write. "
            + howToSettle(last));
  }
}
