package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Edit;

/** The one MERGE of a rollback into the target. It joins each of the work table's keys once. */
final class RewindSql {
  private static final String ADD = Sql.word(Edit.Action.ADD);
  private static final String REMOVE = Sql.word(Edit.Action.REMOVE);

  private final TargetSql target;
  private final UndoneSql undone;
  private final WorkTables work;

  /** What a reopened row gets. */
  private final Map<Column, String> reopened;

  RewindSql(TargetSql target, UndoneSql undone, WorkTables work, Map<Column, String> stamps) {
    this.target = target;
    this.undone = undone;
    this.work = work;
    reopened = new LinkedHashMap<>(target.versions().endColumns("e.next_to"));
    stamps.forEach((column, text) -> reopened.put(column, Sql.cast(Sql.text(text), column.type())));
  }

  /** Tells whether rows are reopened by a delete and an insert, because their place changes. */
  boolean copiesRows(Findings findings) {
    return target.roles().endsByRewriting() && findings.keys(Undoable.REOPENED_ROWS) > 0;
  }

  /** Gives each key the values of its row to reopen, and a second row that adds them. */
  String copyReopened() {
    List<Column> copied = new ArrayList<>(target.roles().table().columns());
    copied.removeIf(reopened::containsKey);
    String rows =
        Sql.lines(
            "SELECT "
                + Sql.list(
                    Sql.each(
                        copied,
                        column ->
                            ColumnNames.stored(column) + " AS " + ColumnNames.staged(column))),
            "FROM " + target.from(),
            "WHERE " + undone.endsLater());
    copied.removeAll(target.key().columns());
    String joined =
        Sql.lines(
            "SELECT e.*, "
                + Sql.list(Sql.each(copied, column -> "r." + ColumnNames.staged(column))),
            "FROM " + Sql.name(work.batch()) + " e",
            "LEFT JOIN "
                + Sql.subquery(rows, "r")
                + " ON "
                + Sql.all(target.key().joins(column -> "r." + ColumnNames.staged(column), "e")));
    return Sql.temporaryCopy(
        work.edits(),
        Sql.lines(
            "SELECT * FROM " + Sql.subquery(joined, "joined"),
            String.format(
                "LATERAL VIEW explode(IF(reopened_rows > 0, array(%s, %s), array(%1$s))) edits AS edit",
                REMOVE, ADD)));
  }

  String apply(Findings findings) {
    String removes = "(e.is_new OR " + undone.startsLater() + ")";
    String reopens = "(e.reopened_rows > 0 AND " + undone.endsLater() + ")";
    if (copiesRows(findings)) {
      return Sql.lines(
          using(work.edits()) + " AND e.edit = " + REMOVE,
          "WHEN MATCHED AND ("
              + removes
              + " OR "
              + reopens
              + ") AND "
              + Phase.WRITE.call()
              + " THEN DELETE",
          "WHEN NOT MATCHED AND e.edit = " + ADD + " THEN INSERT VALUES (",
          "  "
              + Sql.list(
                  Sql.each(
                      target.roles().table().columns(),
                      column -> reopened.getOrDefault(column, "e." + ColumnNames.staged(column))))
              + ")");
    }
    String update =
        Sql.lines(
            "WHEN MATCHED AND " + reopens + " AND " + Phase.WRITE.call(),
            "  THEN UPDATE SET "
                + Sql.list(
                    Sql.each(
                        reopened.entrySet(),
                        set -> Sql.name(set.getKey()) + " = " + set.getValue())));
    // Hive adds the opposite of the first clause's condition to the second, so it must not be NULL.
    return Sql.lines(
        using(work.batch()),
        findings.keys(Undoable.REMOVED_ROWS) > 0
            ? "WHEN MATCHED AND " + removes + " AND " + Phase.WRITE.call() + " THEN DELETE"
            : "",
        findings.keys(Undoable.REOPENED_ROWS) > 0 ? update : "");
  }

  private String using(TableName keys) {
    return Sql.lines(
        "MERGE INTO " + target.from(),
        "USING " + Sql.name(keys) + " e",
        "ON " + target.key().joinsStored("e"));
  }
}
