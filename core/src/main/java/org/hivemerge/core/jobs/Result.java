package org.hivemerge.core.jobs;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** The small table that a job shows its user in the end. */
public final class Result {
  private final List<Column> columns;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  public Result(List<Column> columns) {
    this.columns = columns;
  }

  /** A single row of texts, truth values and numbers. A null is a number that is not known. */
  public static Result of(Map<String, ? extends @Nullable Object> values) {
    List<Column> columns = new ArrayList<>();
    values.forEach((name, value) -> columns.add(new Column(name, typeOf(value))));
    return new Result(columns).add(new ArrayList<>(values.values()));
  }

  public static Column text(String name) {
    return new Column(name, ColumnType.STRING);
  }

  public static Column number(String name) {
    return new Column(name, ColumnType.BIGINT);
  }

  public Result add(List<@Nullable Object> row) {
    rows.add(row);
    return this;
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  public List<List<@Nullable Object>> rows() {
    return Collections.unmodifiableList(rows);
  }

  private static ColumnType typeOf(@Nullable Object value) {
    if (value instanceof Boolean) {
      return ColumnType.parse("boolean");
    }
    return value instanceof String ? ColumnType.STRING : ColumnType.BIGINT;
  }
}
