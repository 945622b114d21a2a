package org.hivemerge.cli;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.options.GivenOptions;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** The target that a command's options name, as the server has it. It need not exist. */
final class NamedTarget {
  /** The session's database, which serves for names that have none. */
  final String database;

  final TableName name;

  /** Null if there is no such table. */
  final @Nullable TableSchema schema;

  /** The DEFAULT expressions of its columns, by their names. */
  final Map<String, String> defaults;

  NamedTarget(ServerTables tables, Map<String, String> variables) throws SQLException {
    database = tables.currentDatabase();
    name = GivenOptions.targetOf(variables, database);
    ServerTables.Definition found = tables.definition(name);
    schema = found == null ? null : found.schema(name);
    defaults = found == null ? Collections.emptyMap() : found.defaults;
  }

  Map<String, String> properties() {
    return schema == null ? Collections.emptyMap() : schema.properties();
  }

  List<Column> columns() {
    return schema == null ? Collections.emptyList() : schema.columns();
  }
}
