package org.hivemerge.hive.client;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/** The rows of one statement. Numbers and truth values keep their type. */
public final class Rows {
  private static final String TEXT = "string";

  public final List<String> columns = new ArrayList<>();

  private final List<String> types = new ArrayList<>();

  public final List<Map<String, @Nullable Object>> rows = new ArrayList<>();

  Rows(ResultSet read) throws SQLException {
    ResultSetMetaData meta = read.getMetaData();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      // Hive may put the table's name in front.
      columns.add(meta.getColumnLabel(i).replaceFirst(".*\\.", ""));
      String type = meta.getColumnTypeName(i);
      types.add(type.matches("(?i)bigint|int|boolean") ? type : TEXT);
    }
    while (read.next()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.put(
            columns.get(i - 1),
            types.get(i - 1).equals(TEXT) ? read.getString(i) : read.getObject(i));
      }
      rows.add(row);
    }
  }

  /** A value that is no number or truth value stays text. */
  public Result asResult() {
    List<Column> typed = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      typed.add(new Column(columns.get(i), ColumnType.parse(types.get(i))));
    }
    Result result = new Result(typed);
    rows.forEach(row -> result.add(new ArrayList<>(row.values())));
    return result;
  }

  public String text(int row, String column) {
    return Objects.toString(rows.get(row).get(column), "");
  }
}
