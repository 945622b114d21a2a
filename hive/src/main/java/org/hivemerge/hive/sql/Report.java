package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.ledger.StepRecord;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** The last statement of a script, which prints its counts and lets the session be cleared up. */
public final class Report {
  private Report() {}

  public static String select(StepRecord merge) {
    return select(merge.counts());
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
