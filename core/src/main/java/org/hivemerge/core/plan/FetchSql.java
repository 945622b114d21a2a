package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/** The step that adds the wide source rows of the new and changed keys to the edits. */
final class FetchSql {
  private final Target target;
  private final Batch batch;
  private final WorkTables work;
  private final List<Column> values;

  FetchSql(Target target, Batch batch, WorkTables work) {
    this.target = target;
    this.batch = batch;
    this.work = work;
    this.values = target.compared();
    values.removeAll(target.key());
  }

  /**
   * The narrow edits get their NULLs by adding the columns afterwards, because Hive has no way to
   * write a NULL of a nested type. Returns null if the table has nothing but its key.
   */
  @Nullable String widenEdits() {
    if (values.isEmpty()) {
      return null;
    }
    List<String> definitions =
        Sql.each(values, column -> Batch.stagedName(column) + " " + column.type());
    return Sql.lines(
        "ALTER TABLE " + Sql.name(work.edits()) + " ADD COLUMNS (",
        "  " + Sql.list(definitions) + ")");
  }

  /** Collapsing copies shuffles the wide rows, so it is asked for only when there are some. */
  String fetch(boolean collapseCopies) {
    List<Column> columns = new ArrayList<>(target.key());
    columns.addAll(values);
    String rows = wantedRows(columns);
    if (collapseCopies) {
      rows = firstCopies(rows);
    }
    return Sql.lines(
        "FROM " + Sql.subquery(rows, "fetched"),
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT " + Sql.word(Action.ADD) + ", joins, source_hash, NULL,",
        Sql.indent("  " + Sql.list(Sql.each(columns, Batch::stagedName))),
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT " + Sql.text(Findings.FETCHED) + ", count(*), count(*),",
        "    " + Sql.hashSum("source_hash") + ", NULL, NULL");
  }

  private String wantedRows(List<Column> columns) {
    List<String> selected =
        Sql.each(columns, column -> batch.value(column) + " AS " + Batch.stagedName(column));
    List<String> sameKey =
        Sql.each(target.key(), key -> batch.value(key) + " = w." + Batch.stagedName(key));
    return Sql.lines(
        "SELECT w.joins,",
        Sql.indent(batch.hash()) + " AS source_hash,",
        "  " + Sql.list(selected),
        "FROM " + batch.from(),
        "JOIN " + Sql.name(work.wanted()) + " w ON " + String.join(" AND ", sameKey));
  }

  private String firstCopies(String rows) {
    String key = Sql.list(Sql.each(target.key(), Batch::stagedName));
    String numbered =
        Sql.lines(
            "SELECT *, row_number() OVER (PARTITION BY " + key + ") AS copy_number",
            "FROM " + Sql.subquery(rows, "copies"));
    return Sql.lines(
        "SELECT * FROM " + Sql.subquery(numbered, "numbered"), "WHERE copy_number = 1");
  }
}
