package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.hivemerge.core.columns.Cast;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.sidetables.EventTable;
import org.hivemerge.core.text.PredicateLiterals;
import org.hivemerge.core.values.Cells;

/**
 * The query of an erasure's keys. Each row has a digest, and says whether its key is unfit. A row
 * also has the key itself and what its casts lose, unless a predicate has searched the side tables.
 */
final class KeyListSql {
  private final Erasure erasure;
  private final KeySql key;
  private final CastSql casts;

  KeyListSql(Erasure erasure, KeySql key, HiveServer server) {
    this.erasure = erasure;
    this.key = key;
    casts = new CastSql(server, SourceSql::value);
  }

  String toErase() {
    if (!erasure.searchesSideTables()) {
      return listed();
    }
    List<String> sides = new ArrayList<>();
    sides.add("SELECT key_digest, unfit_key FROM " + Sql.subquery(listed(), "stored"));
    if (erasure.rejected().exists()) {
      sides.add(rejectedRows());
    }
    if (erasure.memory().has(EventTable.VALUES) && !key.columns.containsAll(erasure.searched())) {
      sides.add(events());
    }
    if (erasure.memory().exists() && !erasure.speltKeys().isEmpty()) {
      sides.add(
          Sql.lines(
              "SELECT k.key_digest, k.unfit_key",
              "FROM " + Sql.subquery(speltKeys(), "k"),
              "LEFT SEMI JOIN "
                  + Sql.name(erasure.memory().name())
                  + " m ON "
                  + key.sameDigest("m.key_digest", "k.key_digest")));
    }
    return Sql.lines(
        "SELECT key_digest, max(unfit_key) AS unfit_key",
        "FROM " + Sql.subquery(Sql.unionAll(sides), "found"),
        "GROUP BY key_digest");
  }

  /** These need no row in any table. */
  String toReportOn() {
    return erasure.where().isPresent() ? speltKeys() : listed();
  }

  /** The digest by which the list names a rejected row {@code t}. All NULL keys share theirs. */
  String digestOfRejectedRow() {
    return erasure.searchesSideTables()
        ? "IF(" + lacksKey() + ", t.row_digest, t.key_digest)"
        : "t.key_digest";
  }

  private String listed() {
    String cast =
        Sql.lines(
            Sql.select(casts.select(erasure.casts()), casts.losses(erasure.casts()) + " AS loss"),
            "FROM " + SourceSql.from(erasure.source(), erasure.listed(), erasure.cleaning()),
            erasure.where().map(predicate -> "WHERE " + predicate).orElse(""));
    return Sql.lines(
        Sql.select(
            key.stagedNames() + ", " + key.digest(ColumnNames::staged) + " AS key_digest",
            "min(loss) AS loss, (" + key.hasNull(ColumnNames::staged) + ") AS unfit_key"),
        "FROM " + Sql.subquery(cast, "listed"),
        "GROUP BY " + key.stagedNames());
  }

  private String rejectedRows() {
    return meeting(
        digestOfRejectedRow(),
        "(" + lacksKey() + ")",
        // A text may have been rejected for its length.
        column ->
            field(
                column,
                column.type().kind() == ColumnType.Kind.TEXT ? ColumnType.STRING : column.type()),
        Sql.name(erasure.rejected().name()) + " t");
  }

  private String events() {
    List<Column> places = erasure.targetSchema().inLastingOrder();
    return meeting(
        "t.key_digest",
        "false",
        column -> CellsSql.unpack("t." + EventTable.VALUES, places.indexOf(column), column),
        Sql.name(erasure.memory().name()) + " t");
  }

  private String speltKeys() {
    List<List<String>> keys = erasure.speltKeys();
    String texts =
        Sql.lines(
            "SELECT stack("
                + keys.size()
                + ", "
                + Sql.list(keys, parts -> String.join(", ", parts))
                + ")",
            "  AS (" + Sql.list(key.columns, Sql::name) + ")");
    List<Cast> ofTexts = new ArrayList<>();
    key.columns.forEach(column -> ofTexts.add(new Cast(ColumnType.STRING, column)));
    String cast = Sql.lines("SELECT " + casts.select(ofTexts), "FROM " + Sql.subquery(texts, "s"));
    return meeting(
        key.digest(ColumnNames::staged),
        "false",
        column -> key.columns.contains(column) ? ColumnNames.staged(column) : unknown(column),
        Sql.subquery(cast, "spelt"));
  }

  /**
   * A value that a side table lacks is NULL there, and must not meet a predicate for that reason.
   */
  private String meeting(
      String digest, String isUnfit, Function<Column, String> value, String from) {
    String predicate = erasure.where().get();
    List<String> selected = new ArrayList<>();
    selected.add(digest + " AS hive_merge_digest");
    selected.add(isUnfit + " AS hive_merge_unfit");
    List<String> conditions = new ArrayList<>();
    conditions.add("(" + predicate + ")");
    for (Column column : erasure.searched()) {
      selected.add(value.apply(column) + " AS " + Sql.name(column));
      if (PredicateLiterals.asksForNull(predicate)) {
        conditions.add(SourceSql.value(column) + " IS NOT NULL");
      }
    }
    return Sql.lines(
        "SELECT hive_merge_digest AS key_digest, hive_merge_unfit AS unfit_key",
        "FROM " + Sql.subquery(Sql.lines(Sql.select(selected), "FROM " + from), "s"),
        Sql.where(conditions));
  }

  /** A NULL that is no constant, because Hive 3 folds those and then fails on their lost type. */
  private String unknown(Column column) {
    String noCells =
        String.format(
            "IF(%s IS NULL, CAST('%s' AS BINARY), NULL)",
            ColumnNames.staged(key.columns.get(0)), Cells.NULL);
    return CellsSql.unpack(noCells, 0, column);
  }

  String lacksKey() {
    return key.hasNull(column -> field(column, column.type()));
  }

  private static String field(Column column, ColumnType type) {
    return String.format(
        "merge_field(t.source_row, %s, %s)", Sql.text(column.name()), Sql.text(type.toString()));
  }
}
