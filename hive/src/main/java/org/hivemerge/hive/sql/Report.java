package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/** Prints a {@link Result}, without reading any table. */
public final class Report {
  private Report() {}

  /** The last statement of a script, which lets the session be cleared up. */
  public static String last(Result result) {
    return result.columns().isEmpty()
        ? PhaseCalls.enter(PhaseCalls.REPORT)
        : select(result, "WHERE " + PhaseCalls.ENDS_SCRIPT);
  }

  public static String select(Result result) {
    return select(result, "");
  }

  private static String select(Result result, String where) {
    List<Column> columns = result.columns();
    List<List<@Nullable Object>> rows = result.rows();
    if (rows.size() > 1) {
      return Sql.lines(
          "SELECT stack(" + rows.size() + ",",
          Sql.indent(
                  String.join(
                      ",\n", Sql.each(rows, row -> String.join(", ", literals(row, columns)))))
              + ")",
          "  AS (" + Sql.list(columns, Sql::name) + ")",
          where);
    }
    // Hive takes the columns' types from a row, so there must be one.
    Iterator<String> values =
        literals(rows.isEmpty() ? Collections.nCopies(columns.size(), null) : rows.get(0), columns)
            .iterator();
    return Sql.lines(
        Sql.select(Sql.each(columns, column -> values.next() + " AS " + Sql.name(column))),
        where,
        rows.isEmpty() ? "LIMIT 0" : "");
  }

  private static List<String> literals(List<@Nullable Object> row, List<Column> columns) {
    Iterator<@Nullable Object> values = row.iterator();
    return Sql.each(
        columns,
        column -> {
          Object value = values.next();
          return value == null ? Sql.nullOf(column.type()) : Sql.literal(value);
        });
  }
}
