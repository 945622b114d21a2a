package org.hivemerge.hive.sql;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.hivemerge.core.findings.EditKind;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;

/** The statement that brings each key's narrow rows together, and runs a rule on them. */
final class RuleSql {
  private RuleSql() {}

  /**
   * The start of a statement whose INSERTs take the rule's rows. The shuffle also keeps the rule
   * out of the scans, which would then no longer be vectorized.
   *
   * @param rule the SQL of its text
   * @param key none if the sides have only digests
   */
  static String from(
      String rule, List<SideSql> sides, List<Column> key, Function<RuleField, ColumnType> types) {
    Set<RuleField> fields = EnumSet.noneOf(RuleField.class);
    sides.forEach(side -> fields.addAll(side.fields()));
    String keyNames = Sql.list(key, ColumnNames::staged);
    String afterOthers = key.isEmpty() ? "" : ",\n    " + keyNames;
    String clustered =
        Sql.lines(
            "SELECT * FROM "
                + Sql.subquery(
                    Sql.unionAll(Sql.each(sides, side -> side.select(key, fields, types))),
                    "sides"),
            "CLUSTER BY "
                + (fields.contains(RuleField.KEY_DIGEST) ? RuleField.KEY_DIGEST : keyNames));
    return "FROM "
        + Sql.subquery(
            Sql.lines(
                "SELECT merge_rule(" + rule + ",",
                Sql.indent(
                        "  named_struct("
                            + Sql.list(fields, field -> Sql.word(field) + ", " + field)
                            + ")")
                    + afterOthers
                    + ")",
                Sql.indent("AS (" + Sql.list(RuleField.given(), RuleField::label))
                    + afterOthers
                    + ")",
                "FROM " + Sql.subquery(clustered, "clustered")),
            "results");
  }

  static String insertTotals(WorkTables work) {
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT finding, " + Summary.TOTALS + ", example, example",
        "  WHERE key_count IS NOT NULL");
  }

  /** Takes what to select after the edit's kind. */
  static String insertEdits(TableName table, List<String> selected, List<EditKind> kinds) {
    return Sql.lines(
        "INSERT INTO " + Sql.name(table),
        Sql.indent("SELECT finding, " + Sql.list(selected)),
        "  WHERE key_count IS NULL AND finding IN (" + Sql.list(kinds, Sql::word) + ")");
  }
}
