package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.adoption.TargetDesign;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;
import org.hivemerge.core.sidetables.Definition;

/** The statements that carry out a {@link TargetDesign}, and that create a side table. */
public final class TargetDdl {
  private TargetDdl() {}

  public static String create(TableSchema table) {
    List<Column> partitions = table.partitionColumns();
    List<Column> plain = new ArrayList<>(table.columns());
    plain.removeAll(partitions);
    return Sql.lines(
        "CREATE TABLE " + Sql.name(table.name()) + " (",
        Sql.indent(String.join(",\n", Sql.each(plain, Sql::definition))) + ")",
        partitions.isEmpty()
            ? ""
            : "PARTITIONED BY (" + Sql.list(partitions, Sql::definition) + ")",
        Sql.storedAsAcid(table.properties()));
  }

  static String create(Definition sideTable) {
    return Sql.lines(
        "CREATE TABLE IF NOT EXISTS " + Sql.name(sideTable.name()) + " (",
        Sql.indent(
                String.join(
                    ", ", Sql.each(sideTable.columns(), column -> column + " " + column.type())))
            + ")",
        "COMMENT " + Sql.text(sideTable.comment()),
        Sql.storedAsAcid(sideTable.properties()));
  }

  public static String setProperties(TableName table, Map<String, String> properties) {
    return "ALTER TABLE "
        + Sql.name(table)
        + " SET TBLPROPERTIES (\n"
        + Sql.indent(Sql.properties(properties))
        + ")";
  }
}
