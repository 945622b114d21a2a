package org.hivemerge.hivesql.tables;

import org.hivemerge.core.sidetables.Definition;
import org.hivemerge.hivesql.text.Sql;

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
