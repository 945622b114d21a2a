package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.jspecify.annotations.Nullable;

/** The last statement of a merge, which prints its counts. */
final class Report {
  private Report() {}

  /**
   * The counts are NULL for a step that an operator marked as done.
   *
   * @param finish a condition that is true, with which the report lets its caller clean up
   */
  static String select(StepRecord counts, String finish) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (StepField field : EnumSet.range(StepField.SOURCE_ROWS, StepField.SUPPRESSED)) {
      values.put(field.toString(), counts.get(field) == null ? null : counts.number(field));
    }
    return select(values, finish);
  }

  /** Takes numbers, truth values and texts by their columns' names. */
  static String select(Map<String, ? extends @Nullable Object> values, String finish) {
    List<String> columns = new ArrayList<>();
    values.forEach((name, value) -> columns.add(literal(value) + " AS " + name));
    return Sql.lines(Sql.select(columns), "WHERE " + finish);
  }

  private static String literal(@Nullable Object value) {
    if (value == null) {
      return "CAST(NULL AS BIGINT)";
    }
    if (value instanceof String) {
      return Sql.text((String) value);
    }
    return value instanceof Long ? value + "L" : value.toString();
  }
}
