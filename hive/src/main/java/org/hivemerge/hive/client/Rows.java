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
  public final List<String> columns = new ArrayList<>();

  private final List<String> types = new ArrayList<>();

  public final List<Map<String, @Nullable Object>> rows = new ArrayList<>();

  Rows(ResultSet read) throws SQLException {
    ResultSetMetaData meta = read.getMetaData();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      // Hive may put the table's name in front.
      columns.add(meta.getColumnLabel(i).replaceFirst(".*\\.", ""));
      types.add(meta.getColumnTypeName(i));
    }
    while (read.next()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.put(columns.get(i - 1), keepsType(i - 1) ? read.getObject(i) : read.getString(i));
      }
      rows.add(row);
    }
  }

  /** A value that is no number or truth value stays text. */
  public Result asResult() {
    List<Column> typed = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      typed.add(
          new Column(columns.get(i), ColumnType.parse(keepsType(i) ? types.get(i) : "string")));
    }
    Result result = new Result(typed);
    rows.forEach(row -> result.add(new ArrayList<>(row.values())));
    return result;
  }

  private boolean keepsType(int column) {
    return types.get(column).matches("(?i)bigint|int|boolean");
  }

  public String text(int row, String column) {
    return Objects.toString(rows.get(row).get(column), "");
  }
}
