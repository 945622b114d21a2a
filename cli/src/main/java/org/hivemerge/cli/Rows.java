package org.hivemerge.cli;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of one statement. Numbers and truth values keep their type. */
final class Rows {
  final List<String> columns = new ArrayList<>();
  final List<Map<String, @Nullable Object>> rows = new ArrayList<>();

  Rows(ResultSet read) throws SQLException {
    ResultSetMetaData meta = read.getMetaData();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      // Hive may put the table's name in front.
      columns.add(meta.getColumnLabel(i).replaceFirst(".*\\.", ""));
    }
    while (read.next()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int i = 1; i <= columns.size(); i++) {
        boolean typed = meta.getColumnTypeName(i).matches("(?i)bigint|int|boolean");
        row.put(columns.get(i - 1), typed ? read.getObject(i) : read.getString(i));
      }
      rows.add(row);
    }
  }

  String text(int row, String column) {
    return Objects.toString(rows.get(row).get(column), "");
  }

  /** The rows under their headings, in aligned columns. */
  String asTable() {
    return TextTable.of(columns, rows);
  }
}
