package org.hivemerge.hive.sql;

import java.util.List;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.values.Cleaning;

/** A source as the casts and predicates see it, under the alias {@code s}. */
final class SourceSql {
  private SourceSql() {}

  /** Takes the columns that the statement reads. */
  static String from(TableName source, List<Column> columns, Cleaning cleaning) {
    if (!cleaning.changesText()) {
      return Sql.name(source) + " s";
    }
    List<String> cleaned =
        Sql.each(
            columns,
            column ->
                column.type().kind() == ColumnType.Kind.TEXT
                    ? String.format(
                        "merge_clean(%s, %s, %s) AS %1$s",
                        Sql.name(column), cleaning.trims(), cleaning.blankIsNull())
                    : Sql.name(column));
    return Sql.subquery(Sql.lines("SELECT " + Sql.list(cleaned), "FROM " + Sql.name(source)), "s");
  }

  static String value(Column column) {
    return "s." + Sql.name(column);
  }

  /** The whole row as JSON, in which binary values are Base64. */
  static String asJson(List<Column> columns) {
    List<String> fields =
        Sql.each(
            columns,
            column ->
                Sql.text(column.name())
                    + ", "
                    + (column.type().kind() == ColumnType.Kind.BINARY
                        ? "base64(" + value(column) + ")"
                        : value(column)));
    return "merge_json(named_struct(" + Sql.list(fields) + "))";
  }
}
