package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.schema.TableSchema;

/** The statements that carry out a {@link TargetDesign}. */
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
            : "PARTITIONED BY (" + Sql.list(Sql.each(partitions, Sql::definition)) + ")",
        Sql.storedAsAcid(table.properties()));
  }

  public static String setProperties(TableName table, Map<String, String> properties) {
    return "ALTER TABLE "
        + Sql.name(table)
        + " SET TBLPROPERTIES (\n"
        + Sql.indent(Sql.properties(properties))
        + ")";
  }
}
