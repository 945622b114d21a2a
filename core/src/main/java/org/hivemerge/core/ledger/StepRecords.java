package org.hivemerge.core.ledger;

import java.util.List;

/** A ledger's records, wherever they are kept. */
public interface StepRecords {
  void requireWritable();

  /** Returns a {@linkplain StepRecord#blank blank} record for a step that has none. */
  StepRecord last(String run, String step);

  /** The last record of each of a run's steps. */
  List<StepRecord> stepsOf(String run);

  /** Returns false, and changes nothing, if the step already has a record of that number. */
  boolean publish(StepRecord record);

  /** Tells a user how to mark a step as done, or as one to run again. */
  String howToSettle(StepRecord step);
}
