package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.staged;
import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * The statements that add the wide rows to the edits: those of the source, and stored ones to copy.
 */
final class FetchSql {
  private final Pass pass;
  private final NewRows newRows;
  private final TargetSql target;
  private final @Nullable BatchSql batch;
  private final List<String> partitions;
  private final WorkTables work;
  private final Supplier<String> highestId;

  private final List<Column> columns;

  /** Takes the conditions that confine the target to the batch's partitions. */
  FetchSql(
      Pass pass,
      NewRows newRows,
      TargetSql target,
      @Nullable BatchSql batch,
      List<String> partitions,
      WorkTables work,
      Supplier<String> highestId) {
    this.pass = pass;
    this.newRows = newRows;
    this.target = target;
    this.batch = batch;
    this.partitions = partitions;
    this.work = work;
    this.highestId = highestId;

    columns = new ArrayList<>(target.key.columns);
    columns.addAll(widening(pass.target));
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
   * write a NULL of a nested type.
   */
  String widenEdits(List<Column> widening) {
    return Sql.lines(
        "ALTER TABLE " + Sql.name(work.edits()) + " ADD COLUMNS (",
        "  " + Sql.list(widening, ColumnNames::stagedDefinition) + ")");
  }

  /** Collapsing copies shuffles the wide rows, so it is asked for only when there are some. */
  String fromSource(boolean collapseCopies) {
    BatchSql source = Objects.requireNonNull(batch);
    boolean readsSource = !pass.stored.carried.isWhole();
    List<String> conditions = target.key.joins(source::value, "w");
    if (pass.batch().get().isOrdered()) {
      conditions.add("s.event_order = w.event_order");
    }
    String rows =
        rows(
            EditKind.ADD,
            source.hash(),
            readsSource ? Sql.lines(source.from(), joinWanted(conditions)) : wanted(),
            pass.carriesStoredValues()
                ? "LEFT JOIN " + target.from() + " ON " + Sql.all(joinsTarget())
                : "");
    return insert(collapseCopies && readsSource ? firstCopies(rows) : rows);
  }

  String fromTarget() {
    List<String> conditions = joinsTarget();
    conditions.addAll(target.versions.joinsCopy());
    return insert(rows(EditKind.COPY, target.storedHash(), target.from(), joinWanted(conditions)));
  }

  private String insert(String rows) {
    return Sql.lines(
        "FROM " + Sql.subquery(rows, "fetched"),
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT edit, joins, found_hash, NULL, NULL, next_from, next_to, is_open, keeps_stored,",
        Sql.indent("  " + Sql.list(columns, ColumnNames::staged)),
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT " + Sql.word(Count.FETCHED) + ", count(*), 0, 0, 0,",
        "    "
            + HashSum.of(pass.stored.carried.isWhole() ? "compared_hash" : "found_hash")
            + ", NULL, NULL");
  }

  /** Takes the hash of the row that is read, and what follows FROM. */
  private String rows(EditKind kind, String hash, String... from) {
    Function<Column, String> value = column -> valueOf(column, kind);
    boolean lacksNestedValue =
        columns.stream().anyMatch(column -> isNested(column) && hasNoValue(column, kind));
    return Sql.lines(
        Sql.select(
            Sql.word(kind) + " AS edit, w.joins, w.next_from, w.next_to, w.is_open, w.keeps_stored",
            pass.stored.carried.isWhole()
                ? "w.version_hash AS compared_hash, " + target.hashOf(value) + " AS found_hash"
                : hash + " AS found_hash",
            Sql.list(columns, column -> value.apply(column) + " AS " + staged(column))),
        "FROM " + Sql.lines(from),
        // A join that never matches gives the NULLs that Hive cannot spell.
        lacksNestedValue
            ? "LEFT JOIN " + Sql.name(work.edits()) + " nothing ON nothing.edit = w.joins"
            : "",
        "WHERE w.edit = " + Sql.word(kind));
  }

  private String valueOf(Column column, EditKind kind) {
    if (hasNoValue(column, kind)) {
      return isNested(column) ? "nothing." + staged(column) : Sql.nullOf(column.type());
    }
    switch (originOf(column, kind)) {
      case SOURCE:
        return Objects.requireNonNull(batch).value(column);
      case CELL:
        return new CellsSql(pass.stored.carried, target).unpack("w.cells", column);
      case KEY:
        return "w." + staged(column);
      case ID:
        return "coalesce(w.version_id, " + highestId.get() + " + w.id_number)";
      default:
        return stored(column);
    }
  }

  /** The write gives a column its default. */
  private boolean hasNoValue(Column column, EditKind kind) {
    NewRows.Origin origin = originOf(column, kind);
    return origin == NewRows.Origin.DEFAULT
        || (origin == NewRows.Origin.STORED && pass.target.added().contains(column));
  }

  private NewRows.Origin originOf(Column column, EditKind kind) {
    return newRows.originOf(column, kind, kind == EditKind.COPY || pass.carriesStoredValues());
  }

  private List<String> joinsTarget() {
    List<String> conditions = target.key.joins(ColumnNames::stored, "w");
    conditions.addAll(partitions);
    return conditions;
  }

  /** Both fetches number all rows without an id, and in one order, so no number is used twice. */
  private String wanted() {
    if (pass.stored.id == null) {
      return Sql.name(work.wanted()) + " w";
    }
    return Sql.subquery(
        Sql.lines(
            "SELECT *, row_number() OVER (PARTITION BY version_id ORDER BY "
                + target.key.stagedNames()
                + ", next_from) AS id_number",
            "FROM " + Sql.name(work.wanted()),
            "WHERE edit IN (" + Sql.word(EditKind.ADD) + ", " + Sql.word(EditKind.COPY) + ")"),
        "w");
  }

  private String joinWanted(List<String> conditions) {
    return "JOIN " + wanted() + " ON " + String.join("\n  AND ", conditions);
  }

  private String firstCopies(String rows) {
    String version =
        target.key.stagedNames() + (pass.target.editsAnyVersion() ? ", next_from" : "");
    String numbered =
        Sql.lines(
            "SELECT *, row_number() OVER (PARTITION BY " + version + ") AS copy_number",
            "FROM " + Sql.subquery(rows, "copies"));
    return Sql.lines(
        "SELECT * FROM " + Sql.subquery(numbered, "numbered"), "WHERE copy_number = 1");
  }

  private static boolean isNested(Column column) {
    return column.type().kind() == ColumnType.Kind.OTHER;
  }
}
