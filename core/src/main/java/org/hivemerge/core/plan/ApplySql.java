package org.hivemerge.core.plan;

import static org.hivemerge.core.plan.Target.stored;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.schema.Catalog;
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
  private final boolean showKeys;

  /** The SQL for a new row's value, for each column that the source lacks. */
  private final Map<Column, String> defaults = new HashMap<>();

  ApplySql(
      Target target, WorkTables work, boolean showKeys, List<Column> lacking, Catalog catalog) {
    this.target = target;
    this.work = work;
    this.showKeys = showKeys;
    Map<String, String> declared =
        lacking.isEmpty() ? Collections.emptyMap() : catalog.defaults(target.table().name());
    for (Column column : lacking) {
      // Without a default, only a version that a late event splits off has a value which it must
      // not keep.
      if (declared.containsKey(column.name()) || target.splices()) {
        defaults.put(column, declared.getOrDefault(column.name(), "NULL"));
      }
    }
  }

  /** Takes a further condition for each clause. */
  String apply(Findings findings, String claim, Shortcuts shortcuts) {
    History history = target.history();
    String removes = "e.edit = " + Sql.word(Action.REMOVE);
    List<String> clauses = new ArrayList<>();
    if (history != null && findings.updatesRows()) {
      clauses.add(
          "WHEN MATCHED AND "
              + guard(rowIsAsSeen(), "e.edit <> " + Sql.word(Action.REMOVE), claim));
      clauses.add(
          "  THEN UPDATE SET "
              + String.join(
                  ", ",
                  Sql.each(
                      history.endColumns("e.next_to").entrySet(),
                      set -> Sql.name(set.getKey()) + " = " + set.getValue())));
      if (findings.keys(Action.REMOVE) > 0) {
        clauses.add("WHEN MATCHED AND " + removes + " AND " + claim + " THEN DELETE");
      }
    } else {
      clauses.add("WHEN MATCHED AND " + guard(rowIsAsSeen(), removes, claim));
      clauses.add("  THEN DELETE");
    }
    List<String> joins =
        target.rowsOf(
            shortcuts.key(),
            "e",
            "e.joins",
            "e.version_from",
            findings.keys(StagedEdit.Joins.ENDED) > 0);
    joins.addAll(shortcuts.conditions());
    return Sql.lines(
        "MERGE INTO " + Sql.name(target.table().name()) + " t",
        "USING " + Sql.name(work.edits()) + " e",
        "ON " + String.join("\n  AND ", joins),
        String.join("\n", clauses),
        "WHEN NOT MATCHED AND "
            + guard(
                firstKey() + " IS NOT NULL OR " + addsOrProbes(),
                "e.edit IN (" + adds() + ")",
                claim),
        "  THEN INSERT VALUES (",
        Sql.indent("  " + Sql.list(Sql.each(target.table().columns(), this::newValue)) + ")"));
  }

  /** Finds the written keys to which another writer added a row at the same time. */
  String recheck() {
    History history = target.history();
    Key key = target.key();
    String doubled =
        Sql.lines(
            "SELECT " + key.example(Target::stored) + " AS example",
            "FROM " + Sql.name(target.table().name()) + " t",
            "LEFT SEMI JOIN "
                + Sql.name(work.edits())
                + " e ON "
                + String.join(" AND ", key.joins(Target::stored, "e")),
            history == null ? "" : "WHERE " + history.isOpen(),
            "GROUP BY " + Sql.list(Sql.each(key.columns(), Target::stored)),
            "HAVING count(*) > 1");
    return JudgeSql.countKeys(work, Findings.DOUBLED, doubled);
  }

  /** Hive evaluates each clause's condition on all joined rows, so a guard must pass the others. */
  private String rowIsAsSeen() {
    List<String> checks = new ArrayList<>();
    checks.add("NOT " + addsOrProbes());
    checks.add(target.storedHash() + " = e.version_hash");
    History history = target.history();
    if (history != null) {
      if (history.validFrom != null) {
        checks.add(stored(history.validFrom) + " <=> e.version_from");
      }
      checks.add(history.end() + " <=> e.version_to");
    }
    return firstKey() + " IS NULL OR (" + String.join("\n  AND ", checks) + ")";
  }

  private String firstKey() {
    return stored(target.key().columns().get(0));
  }

  private static String adds() {
    return Sql.word(Action.ADD) + ", " + Sql.text(StagedEdit.MOVE);
  }

  private static String addsOrProbes() {
    return "e.edit IN (" + adds() + ", " + Sql.text(StagedEdit.PROBE) + ")";
  }

  /** The guard comes first, so that no short cut of the AND can pass it by. */
  private String guard(String holds, String condition, String claim) {
    String message =
        ErrorCode.MERGE_CONFLICT.message(
            target.table()
                + " changed during the merge, and nothing was written. Run the merge again."
                + (showKeys ? " Key:" : ""));
    String key =
        showKeys
            ? ", "
                + Sql.list(
                    Sql.each(target.key().columns(), column -> "e." + Batch.stagedName(column)))
            : "";
    return Sql.lines(
        "merge_guard(",
        Sql.indent(Sql.indent(holds + ",\n" + Sql.text(message) + key + ")")),
        "  AND " + condition + " AND " + claim);
  }

  private String newValue(Column column) {
    History history = target.history();
    if (column.equals(target.hash())) {
      return "e.version_hash";
    }
    if (history != null && target.isBookkeeping(column)) {
      return history.endColumns("e.next_to").getOrDefault(column, "e.next_from");
    }
    // Hive 4's time to compile grows with the square of the names here, for each value. An alias
    // would double them, so it is used only where the target has the same name.
    boolean ambiguous = target.table().column(Batch.STAGED_PREFIX + column.name()) != null;
    String staged = (ambiguous ? "e." : "") + Batch.stagedName(column);
    String byDefault = defaults.get(column);
    return byDefault == null
        ? staged
        : "IF(e.edit = " + Sql.text(StagedEdit.MOVE) + ", " + staged + ", " + byDefault + ")";
  }
}
