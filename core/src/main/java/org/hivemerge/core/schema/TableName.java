package org.hivemerge.core.schema;

import java.io.Serializable;
import java.util.Locale;

/**
 * A table's database and name, in lower case. Outside Hive, the database may have several parts,
 * and a temporary view has none.
 */
public final class TableName implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Stands for a source that a program hands over as rows. */
  public static final TableName UNNAMED = new TableName("", "");

  private final String database;
  private final String table;

  public TableName(String database, String table) {
    this.database = database.toLowerCase(Locale.ROOT);
    this.table = table.toLowerCase(Locale.ROOT);
  }

  /** The reverse of {@link #toString}. */
  public static TableName parse(String qualified) {
    int dot = qualified.lastIndexOf('.');
    return new TableName(
        dot < 0 ? qualified : qualified.substring(0, dot), qualified.substring(dot + 1));
  }

  public String database() {
    return database;
  }

  public String table() {
    return table;
  }

  public TableName withSuffix(String suffix) {
    return new TableName(database, table + suffix);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TableName
        && database.equals(((TableName) other).database)
        && table.equals(((TableName) other).table);
  }

  @Override
  public int hashCode() {
    return 31 * database.hashCode() + table.hashCode();
  }

  @Override
  public String toString() {
    if (database.isEmpty()) {
      return table.isEmpty() ? "the source" : table;
    }
    return database + "." + table;
  }
}
