package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;
import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.findings.StagedEdit.Special;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/**
 * The one MERGE that writes the target. It fails as a whole unless each key is as the verdict saw
 * it. A type 1 update is a delete and an insert, which never reads the target's wide columns and
 * lets a row move between partitions.
 */
final class ApplySql {
  /**
   * Hive gives this function its write id only where it is a whole column, and not inside an IF.
   */
  private static final Pattern SURROGATE_KEY = Pattern.compile("(?i)`?surrogate_key`? *\\(.*");

  private final TargetSql target;
  private final Target roles;
  private final WorkTables work;

  /** The SQL for a new row's value, for each column that the source lacks. */
  private final Map<Column, String> lackingValues = new HashMap<>();

  private final Map<Column, String> stamps = new LinkedHashMap<>();
  private final String edits;
  private final String conflict;

  /** Options and defaults can change after a plan is written, so it gets them as variables. */
  ApplySql(Merge merge, TargetSql target, WorkTables work, HiveServer server, RunValues values) {
    this.target = target;
    this.work = work;
    roles = merge.target();
    List<Column> lacking = merge.batch().lacking();
    Map<String, String> declared =
        lacking.isEmpty() ? Collections.emptyMap() : server.defaults(roles.table().name());
    List<String> surrogateKeys = new ArrayList<>();
    for (Column column : lacking) {
      String byDefault = declared.get(column.name());
      if (byDefault != null && SURROGATE_KEY.matcher(byDefault).matches()) {
        String name = "surrogate_key_" + (surrogateKeys.size() + 1);
        surrogateKeys.add(byDefault + " AS " + name);
        byDefault = "e." + name;
      }
      String value = lackingValue(column, byDefault);
      lackingValues.put(column, values.of("default_" + (lacking.indexOf(column) + 1), () -> value));
    }
    String rows =
        surrogateKeys.isEmpty()
            ? Sql.name(work.edits())
            : "(SELECT *, " + Sql.list(surrogateKeys) + " FROM " + Sql.name(work.edits()) + ")";
    edits = lacking.isEmpty() ? rows : values.of("edits", () -> rows);
    roles
        .stamps()
        .values(merge.options().start(), roles.stamps().exist() ? server.runToken() : null)
        .forEach(
            (column, text) ->
                stamps.put(
                    column,
                    values.of(
                        "stamp_" + (stamps.size() + 1),
                        () -> Sql.cast(Sql.text(text), column.type()))));
    conflict = values.of("conflict", () -> conflict(merge.options().is(Option.SHOW_KEYS)));
  }

  String apply(Findings findings, Shortcuts shortcuts) {

    String removes = "e.edit = " + Sql.word(Action.REMOVE);
    List<String> clauses = new ArrayList<>();
    if (findings.updatesRows()) {
      clauses.add(
          "WHEN MATCHED AND " + guard(rowIsAsSeen(), "e.edit <> " + Sql.word(Action.REMOVE)));
      clauses.add(
          "  THEN UPDATE SET "
              + String.join(
                  ", ",
                  Sql.each(
                      updatedColumns().entrySet(),
                      set -> Sql.name(set.getKey()) + " = " + set.getValue())));
      if (findings.keys(Action.REMOVE) > 0) {
        clauses.add("WHEN MATCHED AND " + removes + " AND " + Phase.WRITE.call() + " THEN DELETE");
      }
    } else {
      clauses.add("WHEN MATCHED AND " + guard(rowIsAsSeen(), removes));
      clauses.add("  THEN DELETE");
    }
    List<String> joins =
        target.rowsOf(
            shortcuts.key(),
            "e",
            "e.joins",
            // Not the bare column, from which Hive would build a second and useless bloom filter.
            "IF(e.joins = "
                + Sql.word(Joins.START)
                + ", "
                + target.versions().nameOfVersion("e")
                + ", NULL)",
            findings.keys(Joins.ENDED) > 0);
    joins.addAll(shortcuts.conditions());
    return Sql.lines(
        "MERGE INTO " + target.from(),
        "USING " + edits + " e",
        "ON " + String.join("\n  AND ", joins),
        String.join("\n", clauses),
        "WHEN NOT MATCHED AND "
            + guard(firstKey() + " IS NOT NULL OR " + addsOrProbes(), "e.edit IN (" + adds() + ")"),
        "  THEN INSERT VALUES (",
        Sql.indent("  " + Sql.list(Sql.each(roles.table().columns(), this::newValue)) + ")"));
  }

  /** Finds the written keys to which another writer added a row at the same time. */
  String recheck() {

    KeySql key = target.key();
    String doubled =
        Sql.lines(
            "SELECT " + key.example(ColumnNames::stored) + " AS example",
            "FROM " + target.from(),
            "LEFT SEMI JOIN " + Sql.name(work.edits()) + " e ON " + key.joinsStored("e"),
            Sql.where(target.versions().isOpen()),
            "GROUP BY " + Sql.list(Sql.each(key.columns(), ColumnNames::stored)),
            "HAVING count(*) > 1");
    return Summary.countKeys(work, Tally.DOUBLED, doubled);
  }

  /** Hive evaluates each clause's condition on all joined rows, so a guard must pass the others. */
  private String rowIsAsSeen() {
    List<String> checks = new ArrayList<>();
    checks.add("NOT " + addsOrProbes());
    checks.add(target.storedHash() + " = e.version_hash");

    checks.addAll(target.versions().isAsSeen());
    return firstKey() + " IS NULL OR (" + String.join("\n  AND ", checks) + ")";
  }

  private String firstKey() {
    return stored(target.key().columns().get(0));
  }

  private static String adds() {
    return Sql.word(Action.ADD) + ", " + Sql.word(Special.MOVE);
  }

  private static String addsOrProbes() {
    return "e.edit IN (" + adds() + ", " + Sql.word(Special.PROBE) + ")";
  }

  /** The guard comes first, so that no short cut of the AND can pass it by. */
  private String guard(String holds, String condition) {
    return Sql.lines(
        "merge_guard(",
        Sql.indent(Sql.indent(holds + ",\n" + conflict + ")")),
        "  AND " + condition + " AND " + Phase.WRITE.call());
  }

  /** The guard's message, and the key that it shows. */
  private String conflict(boolean showKeys) {
    String message =
        ErrorCode.MERGE_CONFLICT.message(
            roles.table()
                + " changed during the merge, and nothing was written. Run the merge again."
                + (showKeys ? " Key:" : ""));
    String key =
        showKeys
            ? ", " + Sql.list(Sql.each(target.key().columns(), column -> "e." + staged(column)))
            : "";
    return Sql.text(message) + key;
  }

  /** What a row gets when its end changes. A new row gets the same. */
  private Map<Column, String> updatedColumns() {
    Map<Column, String> columns = new LinkedHashMap<>(target.versions().endColumns("e.next_to"));
    columns.putAll(stamps);
    return columns;
  }

  private String newValue(Column column) {

    if (column.equals(roles.hash())) {
      return "e.version_hash";
    }
    if (roles.isBookkeeping(column) && !column.equals(roles.versionId())) {
      return updatedColumns().getOrDefault(column, target.versions().startColumn("e.next_from"));
    }
    return lackingValues.getOrDefault(column, stagedValue(column));
  }

  private String lackingValue(Column column, @Nullable String byDefault) {
    // Without a default, only a version that a late event splits off has a value which it must not
    // keep.
    return byDefault == null && !roles.mode().splices()
        ? stagedValue(column)
        : String.format(
            "IF(e.edit = %s, %s, %s)",
            Sql.word(Special.MOVE), stagedValue(column), Objects.toString(byDefault, "NULL"));
  }

  private String stagedValue(Column column) {
    // Hive 4's time to compile grows with the square of the names here, for each value. An alias
    // would double them, so it is used only where the target has the same name.
    boolean ambiguous = ColumnNames.isAmbiguous(column, roles.table());
    return (ambiguous ? "e." : "") + staged(column);
  }
}
