package org.hivemerge.hive.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import org.hivemerge.core.schema.TableName;

/** Puts a client's rows of text into a temporary table, with nothing but statements. */
public final class FileSql {
  /** Well below Hive 4's hive.query.max.length of 10 MB. */
  private static final int CHARACTERS_PER_STATEMENT = 4_000_000;

  private FileSql() {}

  /**
   * An empty cell becomes NULL. The rows travel as one text, because in VALUES Hive would compile
   * each cell. In Base64, no cell can hold a separator or a variable.
   */
  public static List<String> stage(TableName table, List<String> columns, List<List<String>> rows) {
    List<String> statements = new ArrayList<>();
    statements.add(
        Sql.temporaryTable(table, Sql.list(columns, name -> Sql.name(name) + " STRING")));
    StringJoiner text = new StringJoiner(" ");
    for (int i = 0; i < rows.size(); i++) {
      text.add(
          String.join(
              ",",
              Sql.each(
                  rows.get(i), cell -> Base64.getEncoder().encodeToString(cell.getBytes(UTF_8)))));
      if (text.length() > CHARACTERS_PER_STATEMENT || i == rows.size() - 1) {
        statements.add(insert(table, columns.size(), text.toString()));
        text = new StringJoiner(" ");
      }
    }
    return statements;
  }

  private static String insert(TableName table, int width, String rows) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      values.add("nullif(decode(unbase64(cells[" + i + "]), 'UTF-8'), '')");
    }
    return Sql.lines(
        "INSERT INTO " + Sql.name(table),
        Sql.select(values),
        "FROM (SELECT split(line, ',') AS cells",
        "  FROM (SELECT explode(split('" + rows + "', ' ')) AS line) all_lines) all_rows");
  }
}
