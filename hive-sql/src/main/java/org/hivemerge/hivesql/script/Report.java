package org.hivemerge.hivesql.script;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.ledger.StepField;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.hivesql.text.Sql;
import org.jspecify.annotations.Nullable;

/** The last statement of a script, which prints its counts and lets the session be cleared up. */
public final class Report {
  private Report() {}

  /** The counts are NULL for a step that an operator marked as done. */
  public static String select(StepRecord counts) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (StepField field : EnumSet.range(StepField.SOURCE_ROWS, StepField.SUPPRESSED)) {
      values.put(field.toString(), counts.get(field) == null ? null : counts.number(field));
    }
    values.put(
        StepField.REJECTED.toString(),
        counts.get(StepField.SOURCE_ROWS) == null ? null : counts.number(StepField.REJECTED));
    return select(values);
  }

  /** Takes numbers, truth values and texts by their columns' names. */
  public static String select(Map<String, ? extends @Nullable Object> values) {
    List<String> columns = new ArrayList<>();
    values.forEach((name, value) -> columns.add(literal(value) + " AS " + name));
    return Sql.lines(Sql.select(columns), "WHERE " + Phase.REPORT.call());
  }

  private static String literal(@Nullable Object value) {
    if (value == null) {
      return Sql.nullOf(ColumnType.BIGINT);
    }
    if (value instanceof String) {
      return Sql.text((String) value);
    }
    return value instanceof Long ? value + "L" : value.toString();
  }
}
