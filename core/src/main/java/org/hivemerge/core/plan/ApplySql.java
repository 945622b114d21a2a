package org.hivemerge.core.plan;

import static org.hivemerge.core.plan.Target.stored;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.Edit.Action;

/**
 * The one MERGE that writes the target. It fails as a whole unless each key is as the verdict saw
 * it. A type 1 update is a delete and an insert, which never reads the target's wide columns and
 * lets a row move between partitions.
 */
final class ApplySql {
  private final Target target;
  private final WorkTables work;

  ApplySql(Target target, WorkTables work) {
    this.target = target;
    this.work = work;
  }

  /** Takes a further condition for the statement, which is true. */
  String apply(Findings findings, String claim) {
    History history = target.history();
    boolean updates = findings.keys(Action.CLOSE) + findings.keys(Action.REOPEN) > 0;
    String removes = "e.edit = " + Sql.word(Action.REMOVE);
    List<String> clauses = new ArrayList<>();
    if (history != null && updates) {
      clauses.add(
          "WHEN MATCHED AND " + guard(rowIsAsSeen(), "e.edit <> " + Sql.word(Action.REMOVE)));
      clauses.add("  THEN UPDATE SET " + Sql.name(history.validTo) + " = e.next_to");
      if (findings.keys(Action.REMOVE) > 0) {
        clauses.add("WHEN MATCHED AND " + removes + " THEN DELETE");
      }
    } else {
      clauses.add("WHEN MATCHED AND " + guard(rowIsAsSeen(), removes));
      clauses.add("  THEN DELETE");
    }
    return Sql.lines(
        "MERGE INTO " + Sql.name(target.table().name()) + " t",
        "USING " + Sql.name(work.edits()) + " e",
        "ON " + String.join("\n  AND ", target.rowsOf("e", "e.joins", "e.version_from")),
        String.join("\n", clauses),
        "WHEN NOT MATCHED AND " + guard(expectsNoRow(), "e.edit = " + Sql.word(Action.ADD)),
        "  AND " + claim,
        "  THEN INSERT VALUES (",
        Sql.indent("  " + Sql.list(Sql.each(target.table().columns(), this::newValue)) + ")"));
  }

  /** Finds the written keys to which another writer added a row at the same time. */
  String recheck() {
    History history = target.history();
    List<String> key = Sql.each(target.key().columns(), Target::stored);
    String example =
        "concat_ws(', ', " + Sql.list(Sql.each(key, part -> "CAST(" + part + " AS STRING)")) + ")";
    String doubled =
        Sql.lines(
            "SELECT "
                + (key.size() == 1 ? example : "concat('(', " + example + ", ')')")
                + " AS example",
            "FROM " + Sql.name(target.table().name()) + " t",
            "LEFT SEMI JOIN "
                + Sql.name(work.edits())
                + " e ON "
                + String.join(" AND ", target.key().joins(Target::stored, "e")),
            history == null ? "" : "WHERE " + history.isOpen(),
            "GROUP BY " + Sql.list(key),
            "HAVING count(*) > 1");
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "SELECT "
            + Sql.text(Findings.DOUBLED)
            + ", count(*), 0, 0, 0, NULL, min(example), max(example)",
        "FROM " + Sql.subquery(doubled, "doubled"));
  }

  /** Hive evaluates each clause's condition on all joined rows, so a guard must pass the others. */
  private String rowIsAsSeen() {
    List<String> checks = new ArrayList<>();
    checks.add("NOT " + addsOrProbes());
    checks.add(stored(target.hash()) + " = e.version_hash");
    History history = target.history();
    if (history != null) {
      if (history.validFrom != null) {
        checks.add(stored(history.validFrom) + " <=> e.version_from");
      }
      checks.add(history.end() + " <=> e.version_to");
    }
    return firstKey() + " IS NULL OR (" + String.join("\n  AND ", checks) + ")";
  }

  private String expectsNoRow() {
    return firstKey() + " IS NOT NULL OR " + addsOrProbes();
  }

  private String firstKey() {
    return stored(target.key().columns().get(0));
  }

  private static String addsOrProbes() {
    return "e.edit IN (" + Sql.word(Action.ADD) + ", " + Sql.text(StagedEdit.PROBE) + ")";
  }

  /** The guard comes first, so that no short cut of the AND can pass it by. */
  private String guard(String holds, String condition) {
    String message =
        ErrorCode.MERGE_CONFLICT.message(
            target.table()
                + " changed during the merge, and nothing was written. Run the merge again. Key:");
    String key =
        Sql.list(Sql.each(target.key().columns(), column -> "e." + Batch.stagedName(column)));
    return Sql.lines(
        "merge_guard(",
        Sql.indent(Sql.indent(holds + ",\n" + Sql.text(message) + ", " + key + ")")),
        "  AND " + condition);
  }

  private String newValue(Column column) {
    History history = target.history();
    if (column.equals(target.hash())) {
      return "e.version_hash";
    }
    if (history != null && column.equals(history.validFrom)) {
      return "e.next_from";
    }
    if (target.isBookkeeping(column)) {
      return "e.next_to";
    }
    // Hive 4's time to compile grows with the square of the names here, for each value. An alias
    // would double them, so it is used only where the target has the same name.
    boolean ambiguous = target.table().column(Batch.STAGED_PREFIX + column.name()) != null;
    return (ambiguous ? "e." : "") + Batch.stagedName(column);
  }
}
