package org.hivemerge.core.plan;

import java.util.EnumSet;
import java.util.List;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;

/** The last statement of a merge, which prints its counts. */
final class Report {
  private Report() {}

  /**
   * The counts are NULL for a step that an operator marked as done.
   *
   * @param finish a condition that is true, with which the report lets its caller clean up
   */
  static String select(StepRecord counts, String finish) {
    List<String> columns =
        Sql.each(
            EnumSet.range(StepField.SOURCE_ROWS, StepField.DELETED),
            field ->
                (counts.get(field) == null ? "CAST(NULL AS BIGINT)" : counts.number(field) + "L")
                    + " AS "
                    + field);
    return "SELECT " + String.join(",\n  ", columns) + "\nWHERE " + finish;
  }
}
