package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;
import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Joins;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * The one MERGE that writes the target. It fails as a whole unless each key is as the rule saw it.
 * A type 1 update is a delete and an insert, which never reads the target's wide columns and lets a
 * row move between partitions.
 */
final class ApplySql {
  /**
   * Hive gives this function its write id only where it is a whole column, and not inside an IF.
   */
  private static final Pattern SURROGATE_KEY = Pattern.compile("(?i)`?surrogate_key`? *\\(.*");

  private static final String ADDS = Sql.word(EditKind.ADD) + ", " + Sql.word(EditKind.COPY);
  private static final String ADDS_OR_PROBES =
      "e.edit IN (" + ADDS + ", " + Sql.word(EditKind.PROBE) + ")";

  private final Pass pass;
  private final NewRows newRows;
  private final TargetSql target;

  /** The SQL for a new row's value, for the audit columns and those that the source lacks. */
  private final Map<Column, String> givenValues = new HashMap<>();

  private final String edits;
  private final String conflict;

  /** Options and defaults can change after a plan is written, so it gets them as variables. */
  ApplySql(
      Pass pass,
      NewRows newRows,
      TargetSql target,
      WorkTables work,
      Catalog catalog,
      RunValues values) {
    this.pass = pass;
    this.newRows = newRows;
    this.target = target;
    newRows
        .stamps()
        .forEach(
            (column, text) ->
                givenValues.put(
                    column,
                    values.of(
                        "stamp_" + (givenValues.size() + 1),
                        () -> Sql.cast(Sql.text(text), column.type()))));
    List<Column> lacking = pass.lacking();
    Map<String, String> declared =
        lacking.isEmpty() ? Collections.emptyMap() : catalog.defaults(pass.options.target());
    List<String> surrogateKeys = new ArrayList<>();
    for (Column column : lacking) {
      String byDefault = declared.get(column.name());
      if (byDefault != null && SURROGATE_KEY.matcher(byDefault).matches()) {
        String name = "surrogate_key_" + (surrogateKeys.size() + 1);
        surrogateKeys.add(byDefault + " AS " + name);
        byDefault = "e." + name;
      }
      String value = lackingValue(column, byDefault);
      givenValues.put(column, values.of("default_" + (lacking.indexOf(column) + 1), () -> value));
    }
    String rows =
        surrogateKeys.isEmpty()
            ? Sql.name(work.edits())
            : "(SELECT *, " + Sql.list(surrogateKeys) + " FROM " + Sql.name(work.edits()) + ")";
    edits = lacking.isEmpty() ? rows : values.of("edits", () -> rows);
    conflict = values.of("conflict", this::conflict);
  }

  /** Finds the written keys to which another writer added a row at the same time. */
  static String doubledKeys(TargetSql target, WorkTables work) {
    KeySql key = target.key;
    return Sql.lines(
        "SELECT " + key.example(ColumnNames::stored) + " AS example",
        "FROM " + target.from(),
        "LEFT SEMI JOIN " + Sql.name(work.edits()) + " e ON " + key.joinsStored("e"),
        Sql.where(target.versions.isOpen()),
        "GROUP BY " + Sql.list(key.columns, ColumnNames::stored),
        "HAVING count(*) > 1");
  }

  String apply(Findings findings, Shortcuts shortcuts) {
    String removes = "e.edit = " + Sql.word(EditKind.REMOVE);
    List<String> clauses = new ArrayList<>();
    if (findings.updatesRows()) {
      clauses.add(
          "WHEN MATCHED AND " + guard(rowIsAsSeen(), "e.edit <> " + Sql.word(EditKind.REMOVE)));
      clauses.add(
          "  THEN UPDATE SET "
              + String.join(
                  ", ",
                  Sql.each(
                      updatedColumns(), column -> Sql.name(column) + " = " + newValue(column))));
      if (findings.keys(EditKind.REMOVE) > 0) {
        clauses.add("WHEN MATCHED AND " + removes + " AND " + PhaseCalls.CLAIM + " THEN DELETE");
      }
    } else {
      clauses.add("WHEN MATCHED AND " + guard(rowIsAsSeen(), removes));
      clauses.add("  THEN DELETE");
    }
    List<String> joins = shortcuts.key.joins(ColumnNames::stored, "e");
    joins.addAll(target.versions.joinsEdit(findings.keys(Joins.ENDED) > 0));
    joins.addAll(shortcuts.conditions);
    return Sql.lines(
        "MERGE INTO " + target.from(),
        "USING " + edits + " e",
        "ON " + String.join("\n  AND ", joins),
        String.join("\n", clauses),
        "WHEN NOT MATCHED AND "
            + guard(firstKey() + " IS NOT NULL OR " + ADDS_OR_PROBES, "e.edit IN (" + ADDS + ")"),
        "  THEN INSERT VALUES (",
        Sql.indent("  " + Sql.list(pass.target.table().columns(), this::newValue) + ")"));
  }

  /** Hive evaluates each clause's condition on all joined rows, so a guard must pass the others. */
  private String rowIsAsSeen() {
    List<String> checks = new ArrayList<>();
    checks.add("NOT " + ADDS_OR_PROBES);
    // Only a merge has made sure that there are hashes.
    if (pass.batch().isPresent()) {
      checks.add(target.storedHash() + " = e.version_hash");
    }
    checks.addAll(target.versions.isAsSeen());
    return firstKey() + " IS NULL OR (" + String.join("\n  AND ", checks) + ")";
  }

  private String firstKey() {
    return stored(target.key.columns.get(0));
  }

  /** The guard comes first, so that no short cut of the AND can pass it by. */
  private String guard(String holds, String condition) {
    return Sql.lines(
        "merge_guard(",
        Sql.indent(Sql.indent(holds + ",\n" + conflict + ")")),
        "  AND " + condition + " AND " + PhaseCalls.CLAIM);
  }

  /** The guard's message, and the key that it shows. */
  private String conflict() {
    String message =
        String.valueOf(Refusal.conflict(pass.target.table() + " changed").getMessage());
    return pass.options.is(Option.SHOW_KEYS)
        ? Sql.text(message + " Key:")
            + ", "
            + Sql.list(target.key.columns, column -> "e." + staged(column))
        : Sql.text(message);
  }

  /** Those that change with a row's end. Any wrong hash has been mended by now. */
  private List<Column> updatedColumns() {
    List<Column> columns = new ArrayList<>(pass.target.table().columns());
    columns.removeIf(
        column ->
            column.equals(pass.target.hash())
                || newRows.originOf(column, EditKind.END, true) == NewRows.Origin.STORED);
    return columns;
  }

  private String newValue(Column column) {
    switch (newRows.originOf(column, EditKind.ADD, false)) {
      case HASH:
      case NEW_HASH:
        return "e.version_hash";
      case START:
        return "e.next_from";
      case END:
        return "e.next_to";
      case FLAG:
        return target.versions.flag(column, "e.is_open");
      default:
        return givenValues.getOrDefault(column, stagedValue(column));
    }
  }

  private String lackingValue(Column column, @Nullable String byDefault) {
    // Without a default, only a version that a late batch splits off has a value which it must not
    // keep.
    return byDefault == null && !pass.target.splitsVersions()
        ? stagedValue(column)
        : String.format(
            "IF(e.keeps_stored, %s, %s)", stagedValue(column), Objects.toString(byDefault, "NULL"));
  }

  private String stagedValue(Column column) {
    // Hive 4's time to compile grows with the square of the names here, for each value. An alias
    // would double them, so it is used only where the target has the same name.
    return (ColumnNames.isAmbiguous(column, pass.target.table()) ? "e." : "") + staged(column);
  }
}
