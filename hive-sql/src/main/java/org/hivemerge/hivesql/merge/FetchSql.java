package org.hivemerge.hivesql.merge;

import static org.hivemerge.hivesql.tables.ColumnNames.staged;
import static org.hivemerge.hivesql.tables.ColumnNames.stored;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.findings.StagedEdit.Special;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.timeline.Edit.Action;
import org.hivemerge.hivesql.script.HashSum;
import org.hivemerge.hivesql.script.WorkTables;
import org.hivemerge.hivesql.tables.BatchSql;
import org.hivemerge.hivesql.tables.ColumnNames;
import org.hivemerge.hivesql.tables.PartitionsSql;
import org.hivemerge.hivesql.tables.TargetSql;
import org.hivemerge.hivesql.text.Sql;
import org.jspecify.annotations.Nullable;

/**
 * The statements that add the wide rows to the edits: those of the source, and stored ones to copy.
 */
final class FetchSql {
  private final Merge merge;
  private final TargetSql target;
  private final BatchSql batch;
  private final WorkTables work;
  private final List<Column> values;

  private final String partitionCount;

  FetchSql(
      Merge merge, TargetSql target, BatchSql batch, WorkTables work, boolean countsPartitions) {
    PartitionsSql partitions = target.partitions();
    partitionCount =
        countsPartitions && partitions.exist() && partitions.areNamedByValues()
            ? "count(DISTINCT " + partitions.name(ColumnNames::staged) + ")"
            : "0";
    this.merge = merge;
    this.target = target;
    this.batch = batch;
    this.work = work;
    this.values = merge.target().values();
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
    List<String> definitions = Sql.each(values, ColumnNames::stagedDefinition);
    return Sql.lines(
        "ALTER TABLE " + Sql.name(work.edits()) + " ADD COLUMNS (",
        "  " + Sql.list(definitions) + ")");
  }

  /** Collapsing copies shuffles the wide rows, so it is asked for only when there are some. */
  String fetch(boolean collapseCopies) {
    List<String> conditions = target.key().joins(batch::value, "w");
    if (merge.mode().hasSequence()) {
      conditions.add("s.event_order = w.event_order");
    }
    List<Column> lacking = merge.batch().lacking();

    boolean keeps = merge.batch().carriesStoredValues();
    String rows =
        Sql.lines(
            select(
                keeps ? editOf("w.joins = " + Sql.word(Joins.NOTHING)) : Sql.word(Action.ADD),
                batch.hash(),
                column ->
                    !lacking.contains(column)
                        ? batch.value(column)
                        : keeps ? stored(column) : noValue(column)),
            "FROM " + batch.from(),
            joinWanted(conditions),
            keeps
                ? "LEFT JOIN " + target.from() + " ON " + target.key().joinsStored("w")
                : joinNoValues(lacking),
            "WHERE w.edit = " + Sql.word(Action.ADD));
    return insert(collapseCopies ? firstCopies(rows) : rows);
  }

  String fetchStored() {
    String donor =
        String.format(
            "IF(w.version_to IS NULL, %s, %s)", Sql.word(Joins.OPEN), Sql.word(Joins.ENDED));
    return insert(
        Sql.lines(
            select(
                merge.mode().splices()
                    ? editOf("w.version_from = w.next_from")
                    : Sql.word(Special.MOVE),
                target.storedHash(),
                column ->
                    merge.target().added().contains(column) ? noValue(column) : stored(column)),
            "FROM " + target.from(),
            joinWanted(target.rowsOf(target.key(), "w", donor, "w.version_from", true)),
            joinNoValues(merge.target().added()),
            "WHERE w.edit = " + Sql.word(Action.COPY)));
  }

  private String insert(String rows) {
    return Sql.lines(
        "FROM " + Sql.subquery(rows, "fetched"),
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,",
        Sql.indent("  " + Sql.list(Sql.each(columns(), ColumnNames::staged))),
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT " + Sql.word(Tally.FETCHED) + ", count(*), 0, " + partitionCount + ", 0,",
        "    " + HashSum.of("found_hash") + ", NULL, NULL");
  }

  private String select(String edit, String hash, Function<Column, String> value) {
    return Sql.select(
        Arrays.asList(
            edit + " AS edit, w.joins, w.next_from, w.next_to",
            hash + " AS found_hash",
            Sql.list(
                Sql.each(columns(), column -> value.apply(column) + " AS " + staged(column)))));
  }

  private static String editOf(String replacesRow) {
    return "IF(" + replacesRow + ", " + Sql.word(Special.MOVE) + ", " + Sql.word(Action.ADD) + ")";
  }

  private String joinWanted(List<String> conditions) {
    return "JOIN " + Sql.name(work.wanted()) + " w ON " + String.join("\n  AND ", conditions);
  }

  private static String noValue(Column column) {
    return isNested(column) ? "nothing." + staged(column) : Sql.nullOf(column.type());
  }

  /** A join that never matches gives the NULLs that Hive cannot spell. */
  private String joinNoValues(List<Column> columns) {
    return columns.stream().anyMatch(FetchSql::isNested)
        ? "LEFT JOIN " + Sql.name(work.edits()) + " nothing ON nothing.edit = w.joins"
        : "";
  }

  private static boolean isNested(Column column) {
    return column.type().kind() == ColumnType.Kind.OTHER;
  }

  private String firstCopies(String rows) {
    String version = target.key().stagedNames() + (merge.mode().splices() ? ", next_from" : "");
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
