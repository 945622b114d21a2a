package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/** The steps that add the wide rows to the edits: those of the source, and stored ones to copy. */
final class FetchSql {
  private final Target target;
  private final Batch batch;
  private final WorkTables work;
  private final List<Column> values;

  FetchSql(Target target, Batch batch, WorkTables work) {
    this.target = target;
    this.batch = batch;
    this.work = work;
    this.values = target.values();
    values.removeAll(target.key().columns());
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
    List<String> conditions = target.key().joins(batch::value, "w");
    if (batch.sequence() != null) {
      conditions.add("s.event_order = w.event_order");
    }
    String rows = wantedRows(Action.ADD, batch.hash(), batch::value, batch.from(), conditions);
    return insert(collapseCopies ? firstCopies(rows) : rows);
  }

  String fetchStored() {
    String donor =
        String.format(
            "IF(w.version_to IS NULL, %s, %s)",
            Sql.word(StagedEdit.Joins.OPEN), Sql.word(StagedEdit.Joins.ENDED));
    return insert(
        wantedRows(
            Action.COPY,
            Target.stored(target.hash()),
            Target::stored,
            Sql.name(target.table().name()) + " t",
            target.rowsOf("w", donor, "w.version_from")));
  }

  private String insert(String rows) {
    return Sql.lines(
        "FROM " + Sql.subquery(rows, "fetched"),
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT " + Sql.word(Action.ADD) + ", joins, found_hash, NULL, NULL, next_from, next_to,",
        Sql.indent("  " + Sql.list(Sql.each(columns(), Batch::stagedName))),
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT " + Sql.text(Findings.FETCHED) + ", count(*), 0, 0, 0,",
        "    " + Sql.hashSum("found_hash") + ", NULL, NULL");
  }

  private String wantedRows(
      Action action,
      String hash,
      Function<Column, String> value,
      String from,
      List<String> conditions) {
    return Sql.lines(
        Sql.select(
            Arrays.asList(
                "w.joins, w.next_from, w.next_to",
                hash + " AS found_hash",
                Sql.list(
                    Sql.each(
                        columns(),
                        column -> value.apply(column) + " AS " + Batch.stagedName(column))))),
        "FROM " + from,
        "JOIN " + Sql.name(work.wanted()) + " w ON " + String.join("\n  AND ", conditions),
        "WHERE w.edit = " + Sql.word(action));
  }

  private String firstCopies(String rows) {
    String version = target.key().stagedNames() + (target.splices() ? ", next_from" : "");
    String numbered =
        Sql.lines(
            "SELECT *, row_number() OVER (PARTITION BY " + version + ") AS copy_number",
            "FROM " + Sql.subquery(rows, "copies"));
    return Sql.lines(
        "SELECT * FROM " + Sql.subquery(numbered, "numbered"), "WHERE copy_number = 1");
  }

  private List<Column> columns() {
    List<Column> columns = new ArrayList<>(target.key().columns());
    columns.addAll(values);
    return columns;
  }
}
