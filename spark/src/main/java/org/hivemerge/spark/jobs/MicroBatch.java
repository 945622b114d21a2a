package org.hivemerge.spark.jobs;

import java.util.Arrays;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.options.Option;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.write.StreamMarks;
import org.hivemerge.spark.acid.write.WriteTarget;

/** One micro-batch of a stream, which its merge's own transaction notes as done. */
final class MicroBatch {
  private final StreamMarks marks;

  private final long number;

  /** Adds the stream's locks to those of the merge. */
  MicroBatch(WriteTarget target, String query, long number, Intent merge) {

    this.number = number;
    marks = new StreamMarks(target, query);
    marks.addTo(merge);
  }

  /** These options are for one batch. In a stream they would lose rows or history. */
  static void requireSuitable(MergeOptions options) {
    for (Option option : Arrays.asList(Option.AS_OF, Option.RUN, Option.STEP)) {
      if (options.given().get(option) != null) {
        throw option.refuse("would be the same for every micro-batch of a stream. Leave it out.");
      }
    }
    requireNoDryRun(options.given());
  }

  static void requireNoDryRun(GivenOptions options) {
    if (options.dryRun()) {
      throw Option.DRY_RUN.refuse(
          "would move a stream's checkpoint past rows that are not written. Try a DataFrame instead.");
    }
  }

  /** The name of its run, if the target has a ledger. */
  static String token(String query, long number) {
    return "stream-" + query + "-" + number;
  }

  /** A merge leaves known rows unchanged, but a ledger has room for one batch of each number. */
  boolean isNew(AcidTransaction transaction, boolean isInLedger) {
    return marks.isNew(transaction, number, !isInLedger);
  }

  void note(AcidTransaction transaction) {
    marks.note(transaction, number);
  }
}
