package org.hivemerge.cli;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.hive.client.Rows;
import org.hivemerge.hive.client.Server;
import org.hivemerge.hive.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Reads the definitions and the rows of a server's tables. */
final class ServerTables {
  /** What merge_describe gives. Gson fills the fields. */
  static final class Definition {
    /** The DEFAULT expressions of the columns, by their names. */
    Map<String, String> defaults = new HashMap<>();

    private TableSchema.Kind kind = TableSchema.Kind.OTHER_TABLE;
    private List<String> columns = new ArrayList<>();
    private List<String> types = new ArrayList<>();
    private Map<String, String> properties = new HashMap<>();

    TableSchema schema(TableName name) {
      List<Column> typed = new ArrayList<>();
      for (int i = 0; i < columns.size(); i++) {
        typed.add(new Column(columns.get(i), ColumnType.parse(types.get(i))));
      }
      return new TableSchema(name, kind, typed, properties, 0);
    }
  }

  private final Server server;

  ServerTables(Server server) {
    this.server = server;
  }

  /** Returns null if there is no such table. */
  @Nullable TableSchema describe(TableName name) throws SQLException {
    Definition table = definition(name);
    return table == null ? null : table.schema(name);
  }

  /** Returns null if there is no such table. */
  @Nullable Definition definition(TableName name) throws SQLException {
    String json = firstColumn("SELECT merge_describe(" + Sql.text(name.toString()) + ")").get(0);
    return new Gson().fromJson(json, Definition.class);
  }

  /** Takes the flag that names the database, for the refusal if there is none. */
  List<TableName> in(String flag, String text) throws SQLException {
    String database = Names.database(flag, text);
    if (!firstColumn("SHOW DATABASES").contains(database)) {
      throw Refusal.of(
          ErrorCode.MERGE_BAD_OPTION,
          flag + " is " + Messages.quote(database) + ", but there is no such database.");
    }
    return firstColumn("SHOW TABLES IN " + Sql.name(database)).stream()
        .sorted()
        .map(table -> new TableName(database, table))
        .collect(Collectors.toList());
  }

  String currentDatabase() throws SQLException {
    return firstColumn("SELECT current_database()").get(0);
  }

  /** The tables that a query on a table or view reads. */
  Set<TableName> behind(TableName name) throws SQLException {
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

  /** Runs a query under those settings that are not locked. A row leaves out what is NULL. */
  List<Map<String, String>> read(String query, Map<String, String> settings) throws SQLException {
    List<String> restorations = new ArrayList<>();
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String before = server.query("SET " + setting.getKey()).text(0, "set");
      if (trySet(setting.getKey() + "=" + setting.getValue())) {
        restorations.add(before);
      }
    }
    Rows result = server.query(query);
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
    Rows result = server.query(query);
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
