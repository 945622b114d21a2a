package org.hivemerge.hive.sql;

import org.hivemerge.core.sidetables.Definition;

/** Creates a side table. */
public final class SideTableSql {
  private SideTableSql() {}

  public static String create(Definition table) {
    return Sql.lines(
        "CREATE TABLE IF NOT EXISTS " + Sql.name(table.name()) + " (",
        Sql.indent(
                String.join(
                    ", ", Sql.each(table.columns(), column -> column + " " + column.type())))
            + ")",
        "COMMENT " + Sql.text(table.comment()),
        Sql.storedAsAcid(table.properties()));
  }
}
