package org.hivemerge.core.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** How a table stands, by the ledger's records of the merges into it. */
public final class TableStatus {
  private static final Comparator<StepRecord> BY_TIME =
      Comparator.comparingLong(record -> record.number(StepField.RECORDED_AT));

  private StepRecord last = StepRecord.EMPTY;
  private StepRecord lastDone = StepRecord.EMPTY;

  /** Takes the last record of each step, in any order, and gives the tables by their names. */
  public static SortedMap<String, TableStatus> of(Collection<StepRecord> steps) {
    SortedMap<String, TableStatus> tables = new TreeMap<>();
    for (StepRecord step : steps) {
      String target = step.get(StepField.TARGET);
      boolean isSettled = step.isOfRefusal() && !step.is(StepState.REFUSED);
      if (target != null && step.kind() == StepKind.MERGE && !isSettled) {
        tables.computeIfAbsent(target, unused -> new TableStatus()).add(step);
      }
    }
    return tables;
  }

  /** That of the last merge or refusal. It is empty if there has been neither. */
  public StepRecord last() {
    return last;
  }

  /** It is empty if no merge has completed. */
  public StepRecord lastDone() {
    return lastDone;
  }

  /** Tells whether the last attempt is known to have gone wrong. */
  public boolean isInTrouble() {
    return last.is(StepState.REFUSED) || last.is(StepState.FAILED);
  }

  public boolean isOverdue(Duration maxAge, Instant now) {
    return !lastDone.is(StepState.DONE)
        || now.toEpochMilli() - lastDone.number(StepField.RECORDED_AT) > maxAge.toMillis();
  }

  private void add(StepRecord step) {
    last = BinaryOperator.maxBy(BY_TIME).apply(step, last);
    if (step.is(StepState.DONE)) {
      lastDone = BinaryOperator.maxBy(BY_TIME).apply(step, lastDone);
    }
  }
}
