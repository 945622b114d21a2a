package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;
import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.findings.StagedEdit.Special;
import org.hivemerge.core.findings.Tally;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.timeline.Edit.Action;
import org.jspecify.annotations.Nullable;

/**
 * The statements that add the wide rows to the edits: those of the source, and stored ones to copy.
 */
final class FetchSql {
  private final Merge merge;
  private final TargetSql target;
  private final BatchSql batch;
  private final WorkTables work;
  private final FixedPartitionsSql fixed;
  private final List<Column> values;

  private final CellsSql cells;
  private final String partitionCount;
  private final long highestId;

  FetchSql(
      Merge merge,
      TargetSql target,
      BatchSql batch,
      FixedPartitionsSql fixed,
      WorkTables work,
      boolean countsPartitions,
      long highestId) {
    this.highestId = highestId;
    cells = new CellsSql(merge.carried(), target);
    PartitionsSql partitions = target.partitions();
    partitionCount =
        countsPartitions && partitions.exist() && partitions.areNamedByValues()
            ? "count(DISTINCT " + partitions.name(ColumnNames::staged) + ")"
            : "0";
    this.merge = merge;
    this.target = target;
    this.batch = batch;
    this.fixed = fixed;
    this.work = work;
    values = widening(merge.target());
  }

  /** The columns that a wide edit has after its key. */
  static List<Column> widening(Target target) {
    List<Column> values = target.values();
    values.removeAll(target.key().columns());
    Optional.ofNullable(target.versionId()).ifPresent(values::add);
    return values;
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
    boolean readsSource = !merge.carried().isWhole();
    List<String> conditions = target.key().joins(batch::value, "w");
    if (merge.batch().isOrdered()) {
      conditions.add("s.event_order = w.event_order");
    }
    List<Column> lacking = merge.batch().lacking();
    boolean keeps = merge.batch().carriesStoredValues();
    Function<Column, String> given = readsSource ? batch::value : column -> "w." + staged(column);
    String rows =
        Sql.lines(
            select(
                keeps ? editOf("w.joins = " + Sql.word(Joins.NOTHING)) : Sql.word(Action.ADD),
                batch.hash(),
                column ->
                    !lacking.contains(column)
                        ? given.apply(column)
                        : keeps ? stored(column) : noValue(column)),
            readsSource
                ? Sql.lines("FROM " + batch.from(), joinWanted(conditions))
                : "FROM " + wanted(),
            keeps
                ? "LEFT JOIN "
                    + target.from()
                    + " ON "
                    + Sql.all(confined(Collections.singletonList(target.key().joinsStored("w"))))
                : joinNoValues(lacking),
            "WHERE w.edit = " + Sql.word(Action.ADD));
    return insert(collapseCopies && readsSource ? firstCopies(rows) : rows);
  }

  String fetchStored() {
    String donor =
        String.format(
            "IF(w.version_to IS NULL, %s, %s)", Sql.word(Joins.OPEN), Sql.word(Joins.ENDED));
    List<Column> added = merge.target().added();
    return insert(
        Sql.lines(
            select(
                merge.mode().splices()
                    ? editOf("w.version_from = w.next_from")
                    : Sql.word(Special.MOVE),
                target.storedHash(),
                column -> added.contains(column) ? noValue(column) : stored(column)),
            "FROM " + target.from(),
            joinWanted(
                confined(
                    target.rowsOf(
                        target.key(), "w", donor, target.versions().nameOfVersion("w"), true))),
            joinNoValues(added),
            "WHERE w.edit = " + Sql.word(Action.COPY)));
  }

  private List<String> confined(List<String> joins) {
    List<String> conditions = new ArrayList<>(joins);
    conditions.addAll(fixed.conditions());
    return conditions;
  }

  private String insert(String rows) {
    return Sql.lines(
        "FROM " + Sql.subquery(rows, "fetched"),
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to,",
        Sql.indent("  " + Sql.list(Sql.each(columns(), ColumnNames::staged))),
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT " + Sql.word(Tally.FETCHED) + ", count(*), 0, " + partitionCount + ", 0,",
        "    "
            + HashSum.of(merge.carried().isWhole() ? "judged_hash" : "found_hash")
            + ", NULL, NULL");
  }

  /** Takes the hash and the values of the row that is read. Those that the verdict carries win. */
  private String select(String edit, String hash, Function<Column, String> read) {
    Function<Column, String> value =
        column -> {
          if (column.equals(merge.target().versionId())) {
            return "coalesce(w.version_id, " + highestId + "L + w.id_number)";
          }
          return cells.holds(column) ? cells.unpack("w.cells", column) : read.apply(column);
        };
    return Sql.select(
        Arrays.asList(
            edit + " AS edit, w.joins, w.next_from, w.next_to",
            merge.carried().isWhole()
                ? "w.version_hash AS judged_hash, " + target.hashOf(value) + " AS found_hash"
                : hash + " AS found_hash",
            Sql.list(
                Sql.each(columns(), column -> value.apply(column) + " AS " + staged(column)))));
  }

  /** Both fetches number all rows without an id, and in one order, so no number is used twice. */
  private String wanted() {
    if (!merge.ids().isPresent()) {
      return Sql.name(work.wanted()) + " w";
    }
    return Sql.subquery(
        Sql.lines(
            "SELECT *, row_number() OVER (PARTITION BY version_id ORDER BY "
                + target.key().stagedNames()
                + ", next_from) AS id_number",
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit IN (" + Sql.word(Action.ADD) + ", " + Sql.word(Action.COPY) + ")"),
        "w");
  }

  private static String editOf(String replacesRow) {
    return "IF(" + replacesRow + ", " + Sql.word(Special.MOVE) + ", " + Sql.word(Action.ADD) + ")";
  }

  private String joinWanted(List<String> conditions) {
    return "JOIN " + wanted() + " ON " + String.join("\n  AND ", conditions);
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
    String version =
        target.key().stagedNames() + (merge.target().editsAnyVersion() ? ", next_from" : "");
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
