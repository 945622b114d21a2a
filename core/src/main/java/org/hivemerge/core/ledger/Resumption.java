package org.hivemerge.core.ledger;

import java.time.Instant;
import java.util.Objects;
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

    /** How many writes to the table have committed. */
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
            + ". Run again when that has ended. If its server died, Hive aborts it after"
            + " hive.txn.timeout.");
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
