package org.hivemerge.spark.acid.table;

import java.util.Locale;
import java.util.function.Consumer;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.hivemerge.core.acid.ColumnPairing;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.TableEdit;
import org.hivemerge.spark.values.SparkTypes;

/**
 * Turns Spark's changes of columns into Hive's, or refuses those that stored rows would not
 * survive.
 */
final class ColumnChanges {
  private final HiveTable table;
  private final ConnectorOptions settings;

  ColumnChanges(HiveTable table, ConnectorOptions settings) {
    this.table = table;
    this.settings = settings;
  }

  Consumer<TableEdit> of(TableChange.ColumnChange change) {
    if (change.fieldNames().length > 1) {
      throw Definitions.leftToHive("change a field within a column");
    }
    String name = change.fieldNames()[0].toLowerCase(Locale.ROOT);
    if (change instanceof TableChange.AddColumn) {
      return add(name, (TableChange.AddColumn) change);
    }
    if (change instanceof TableChange.RenameColumn) {
      return rename(name, ((TableChange.RenameColumn) change).newName());
    }
    if (change instanceof TableChange.UpdateColumnType) {
      return widen(name, ((TableChange.UpdateColumnType) change).newDataType());
    }
    if (change instanceof TableChange.UpdateColumnComment) {
      return edit -> edit.setComment(name, ((TableChange.UpdateColumnComment) change).newComment());
    }
    if (change instanceof TableChange.DeleteColumn
        || change instanceof TableChange.UpdateColumnPosition) {
      throw byPosition();
    }
    throw Definitions.leftToHive("change a constraint or a default of the column " + name);
  }

  private Consumer<TableEdit> add(String name, TableChange.AddColumn added) {
    if (added.position() != null) {
      throw byPosition();
    }
    if (!added.isNullable() || added.defaultValue() != null) {
      throw refuse(
          "The stored rows have NULL in the new column "
              + name
              + ". Add it without NOT NULL and DEFAULT.");
    }
    StructField field = DataTypes.createStructField(name, added.dataType(), true);
    HiveColumn column =
        Definitions.columnOf(added.comment() == null ? field : field.withComment(added.comment()));
    return edit -> edit.addColumn(column);
  }

  private Consumer<TableEdit> rename(String name, String typed) {
    String next =
        Definitions.columnOf(DataTypes.createStructField(typed, DataTypes.StringType, true)).name();
    plainColumn(name);
    if (!table.checks().isEmpty()) {
      throw Definitions.leftToHive("rename a column beside a CHECK constraint");
    }
    if (!settings
        .hadoopConf()
        .getBoolean(ColumnPairing.BY_POSITION, !settings.metastore().isHive3())) {
      throw refuse(
          "Hive would read NULL for the column "
              + next
              + " in the stored rows, and its compactor would store that. First set "
              + ColumnPairing.BY_POSITION
              + "=true for Hive, its compactor and Spark.");
    }
    return edit -> edit.renameColumn(name, next);
  }

  private Consumer<TableEdit> widen(String name, DataType type) {
    ColumnType from = plainColumn(name).type();
    String to = SparkTypes.hiveTypeOf(type, name);
    if (!from.widensTo(ColumnType.parse(to))) {
      throw refuse(
          "The column "
              + name
              + " is "
              + from
              + ", whose stored values could change as "
              + to
              + ". Add a new column, and fill it.");
    }
    return edit -> edit.setType(name, to);
  }

  private Column plainColumn(String name) {
    return table.layout().stream()
        .filter(
            column ->
                column.name().equals(name)
                    && column.layout() == Column.Layout.PLAIN
                    && !table.sortColumns().containsKey(name))
        .findAny()
        .orElseThrow(
            () ->
                refuse(
                    "The files of "
                        + table
                        + " are laid out by its column "
                        + name
                        + ". To change that, use REPLACE TABLE."));
  }

  private Refusal byPosition() {
    return refuse(
        "The files of "
            + table
            + " hold its columns by position, so none can go or move, and a new one comes last. To change that, use REPLACE TABLE.");
  }

  private static Refusal refuse(String detail) {
    return Refusal.of(ErrorCode.MERGE_UNSUPPORTED, detail);
  }
}
