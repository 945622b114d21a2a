package org.hivemerge.cli.server;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Reads the definitions and the rows of a server's tables. */
public final class ServerTables {
  private static final int NO_SUCH_TABLE = 10001;
  private static final Pattern DEFAULT =
      Pattern.compile("(?s)Column Name:(.*?)\\s*Default Value:(.*)");

  private final Server server;

  public ServerTables(Server server) {
    this.server = server;
  }

  /** Returns null if there is no such table. */
  public @Nullable TableSchema describe(TableName name) throws SQLException {
    Result described;
    try {
      described = server.query("DESCRIBE " + Sql.name(name));
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE) {
        return null;
      }
      throw e;
    }
    List<Column> columns = new ArrayList<>();
    // An empty row comes before the partition columns are listed again.
    for (int row = 0;
        row < described.rows.size() && !described.text(row, "data_type").trim().isEmpty();
        row++) {
      columns.add(
          new Column(
              described.text(row, "col_name").trim(),
              ColumnType.parse(described.text(row, "data_type"))));
    }
    return new TableSchema(name, TableSchema.Kind.OTHER_TABLE, columns, properties(name), 0);
  }

  public Map<String, String> properties(TableName name) throws SQLException {
    Map<String, String> properties = new HashMap<>();
    Result shown = server.query("SHOW TBLPROPERTIES " + Sql.name(name));
    for (int row = 0; row < shown.rows.size(); row++) {
      properties.put(shown.text(row, "prpt_name"), shown.text(row, "prpt_value"));
    }
    return properties;
  }

  /** Takes the flag that names the database, for the refusal if there is none. */
  public List<TableName> in(String flag, String text) throws SQLException {
    String database = Names.database(flag, text);
    if (!firstColumn("SHOW DATABASES").contains(database)) {
      throw new Refusal(
          ErrorCode.MERGE_BAD_OPTION,
          flag + " is " + Messages.quote(database) + ", but there is no such database.");
    }
    return firstColumn("SHOW TABLES IN " + Sql.name(database)).stream()
        .sorted()
        .map(table -> new TableName(database, table))
        .collect(Collectors.toList());
  }

  public String currentDatabase() throws SQLException {
    return firstColumn("SELECT current_database()").get(0);
  }

  /** The tables that a query on a table or view reads. */
  public Set<TableName> behind(TableName name) throws SQLException {
    String json =
        String.join("", firstColumn("EXPLAIN DEPENDENCY SELECT * FROM " + Sql.name(name)));
    Set<TableName> tables = new HashSet<>();
    for (JsonElement read :
        JsonParser.parseString(json).getAsJsonObject().getAsJsonArray("input_tables")) {
      tables.add(
          TableName.parse(read.getAsJsonObject().get("tablename").getAsString().replace('@', '.')));
    }
    return tables;
  }

  /** The DEFAULT expressions of a table's columns, by their names. */
  public Map<String, String> defaults(TableName name) throws SQLException {
    Map<String, String> defaults = new HashMap<>();
    Result described = server.query("DESCRIBE FORMATTED " + Sql.name(name));
    for (int row = 0; row < described.rows.size(); row++) {
      Matcher line =
          DEFAULT.matcher(described.text(row, "col_name") + described.text(row, "data_type"));
      if (line.matches()) {
        defaults.put(line.group(1), line.group(2).trim());
      }
    }
    return defaults;
  }

  /** Runs a query under those settings that are not locked. A row leaves out what is NULL. */
  public List<Map<String, String>> read(String query, Map<String, String> settings)
      throws SQLException {
    List<String> restorations = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String before = server.query("SET " + setting.getKey()).text(0, "set");
      if (trySet(setting.getKey() + "=" + setting.getValue())) {
        restorations.add(before);
      }
    }
    Result result = server.query(query);
    for (String assignment : restorations) {
      server.run("SET " + assignment);
    }
    List<Map<String, String>> rows = new ArrayList<>();
    for (Map<String, @Nullable Object> typed : result.rows) {
      Map<String, String> row = new HashMap<>();
      typed.forEach(
          (column, value) -> {
            if (value != null) {
              row.put(column, value.toString());
            }
          });
      rows.add(row);
    }
    return rows;
  }

  private List<String> firstColumn(String query) throws SQLException {
    Result result = server.query(query);
    return result.rows.stream()
        .map(row -> String.valueOf(row.get(result.columns.get(0))))
        .collect(Collectors.toList());
  }

  private boolean trySet(String assignment) throws SQLException {
    try {
      server.run("SET " + assignment);
      return true;
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).contains("Cannot modify")) {
        return false;
      }
      throw e;
    }
  }
}
