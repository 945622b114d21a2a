package org.hivemerge.core.commit;

import java.time.Instant;
import java.util.function.Supplier;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.ledger.Run;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepKind;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.ledger.StepState;
import org.hivemerge.core.schema.TableName;

/**
 * A merge's refusals in the ledger. They have a step of their own, so that they never disturb the
 * merge's: that may be done, in doubt, or in the hands of another attempt.
 */
final class RefusalStep {
  private static final String RECORD = "refusal.record";

  private final Notes notes;
  private final Supplier<Run> runs;

  RefusalStep(Notes notes, Supplier<Run> runs) {
    this.notes = notes;
    this.runs = runs;
  }

  /** Until this call, nothing is recorded. */
  void expect(TableName target, String token) {
    notes.put(
        RECORD,
        StepRecord.blank(token, "refusal of " + target).with(StepField.TARGET, target).toString());
  }

  void count(Findings findings) {
    if (isExpected()) {
      notes.put(RECORD, known().with(StepField.SOURCE_ROWS, findings.sourceRows()).toString());
    }
  }

  /** Takes only the code, because a message can quote the data. */
  void record(ErrorCode code) {
    if (!isExpected()) {
      return;
    }
    Run run = runs.get();
    run.records().requireWritable();
    StepRecord refusal;
    do {
      refusal =
          run.attemptAfter(last(run))
              .with(StepField.KIND, StepKind.MERGE)
              .with(StepField.TARGET, known().get(StepField.TARGET))
              .with(StepField.SOURCE_ROWS, known().get(StepField.SOURCE_ROWS))
              .with(StepField.CODE, code)
              .next(StepState.REFUSED, Instant.now());
    } while (!run.records().publish(refusal));
  }

  /** If another attempt is refused at the same moment, its record stands. */
  void settle() {
    if (isExpected()) {
      Run run = runs.get();
      StepRecord last = last(run);
      if (last.is(StepState.REFUSED)) {
        run.records().publish(last.next(StepState.SETTLED, Instant.now()));
      }
    }
  }

  private StepRecord last(Run run) {
    return run.records().last(known().run(), known().step());
  }

  private boolean isExpected() {
    return !notes.get(RECORD).isEmpty();
  }

  private StepRecord known() {
    return StepRecord.parse(notes.get(RECORD));
  }
}
