package org.hivemerge.spark.acid.metastore;

import java.time.Instant;
import java.util.Collections;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** Changes to a table's definition, which reach the metastore in one call. */
public final class TableEdit {
  final Table table;
  boolean changesColumns;

  TableEdit(Table table) {
    this.table = table;
  }

  /** Another job may have added the same one meanwhile. */
  public void addColumn(HiveColumn column) {
    FieldSchema field = NewTable.fields(Collections.singletonList(column)).get(0);
    if (!table.getSd().getCols().contains(field)) {
      table.getSd().addToCols(field);
      changesColumns = true;
    }
  }

  public void renameColumn(String column, String name) {
    column(column).setName(name);
  }

  public void setType(String column, String type) {
    column(column).setType(type);
  }

  public void setComment(String column, @Nullable String comment) {
    column(column).setComment(comment);
  }

  public void setProperty(String name, String value) {
    table.putToParameters(name, value);
  }

  public void removeProperty(String name) {
    table.getParameters().remove(name);
  }

  /** The metastore moves the table's folder too, unless its user has chosen that. */
  public void renameTo(TableName name) {
    table.setDbName(name.database());
    table.setTableName(name.table());
  }

  /** As Hive marks a table that a user has altered. */
  public void signAs(String user) {
    setProperty("last_modified_by", user);
    setProperty("last_modified_time", Long.toString(Instant.now().getEpochSecond()));
    removeProperty("transient_lastDdlTime");
  }

  private FieldSchema column(String name) {
    changesColumns = true;
    return Stream.concat(table.getSd().getCols().stream(), table.getPartitionKeys().stream())
        .filter(field -> field.getName().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                Refusal.of(
                    ErrorCode.MERGE_CONFLICT,
                    table.getTableName()
                        + " has lost its column "
                        + name
                        + ", and was not altered."));
  }
}
