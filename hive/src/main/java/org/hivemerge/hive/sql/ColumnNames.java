package org.hivemerge.hive.sql;

import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableSchema;

/** How statements name a user's column, in the target and in the work tables. */
public final class ColumnNames {
  private static final String STAGED_PREFIX = "new_";

  private ColumnNames() {}

  /** The target has the alias {@code t}. */
  public static String stored(Column column) {
    return "t." + Sql.name(column);
  }

  /**
   * The name of a target column's new value in the work tables, where it can clash with none of
   * theirs.
   */
  public static String staged(Column column) {
    return Sql.name(STAGED_PREFIX + column.name());
  }

  public static String stagedDefinition(Column column) {
    return staged(column) + " " + column.type();
  }

  /** Tells whether the target has a column of that name too. */
  public static boolean isAmbiguous(Column column, TableSchema target) {
    return target.column(STAGED_PREFIX + column.name()) != null;
  }
}
