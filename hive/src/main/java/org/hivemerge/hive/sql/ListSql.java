package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.rules.ChangesRule;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.text.Form;

/**
 * The query of the work table of changes. It has each key's rows of the diff, and one more row for
 * each count to which the key adds.
 */
final class ListSql {
  private static final String NO_TEXT = Sql.nullOf(ColumnType.STRING);

  private final TargetSql target;
  private final KeySql key;
  private final WorkTables work;
  private final List<Column> shown;

  ListSql(TargetSql target, WorkTables work) {
    this.target = target;
    this.work = work;
    key = target.key;
    shown = target.roles.tracked();
  }

  /** The names of the key's columns in the work table, which no column of the diff has. */
  static List<String> keyParts(int columns) {
    return IntStream.rangeClosed(1, columns)
        .mapToObj(part -> "key_" + part)
        .collect(Collectors.toList());
  }

  /** Compares the keys that a merge has edits for with what those would leave. */
  String ofEdits() {
    String stored =
        Sql.lines(
            storedRows(),
            "LEFT SEMI JOIN " + Sql.name(work.edits()) + " e ON " + key.joinsStored("e"),
            Sql.where(target.versions.bearsOnBatch()));
    String edits =
        Sql.lines(
            Sql.select(
                key.stagedNames() + ", edit",
                Sql.list(
                    Arrays.asList("version_from", "version_to", "next_from", "next_to"),
                    time -> asText(time, time)),
                texts(ColumnNames::staged)),
            "FROM " + Sql.name(work.edits()));
    return list(
        stored + "\nUNION ALL\n" + edits,
        ChangesRule.describe(target.roles, Optional.empty(), Optional.empty()));
  }

  /** Compares each version that starts or ends in the period with its neighbour. */
  String ofPeriod(Period period) {
    return list(
        Sql.lines(
            storedRows(),
            "WHERE NOT ("
                + key.hasNull(ColumnNames::stored)
                + ") AND "
                + target.versions.touches(period)),
        ChangesRule.describe(target.roles, Optional.of(period.since()), period.until()));
  }

  private String list(String rows, Form rule) {
    String byKey =
        Sql.lines(
            "SELECT " + key.stagedNames() + ",",
            "  collect_list(struct(edit, version_from, version_to, next_from, next_to, texts)) AS versions",
            "FROM " + Sql.subquery(rows, "sides"),
            "GROUP BY " + key.stagedNames());
    List<String> selected = new ArrayList<>();
    List<String> parts = keyParts(key.columns.size());
    for (int i = 0; i < parts.size(); i++) {
      selected.add(ColumnNames.staged(key.columns.get(i)) + " AS " + parts.get(i));
    }
    selected.add(key.digest(ColumnNames::staged) + " AS key_digest");
    selected.add(key.example(ColumnNames::staged) + " AS key_text");
    String columns = "is_count, place, changed_at, action, column_name, text_before, text_after";
    selected.add(columns);
    List<String> arguments = new ArrayList<>(Arrays.asList(Sql.text(rule.toString()), "versions"));
    shown.forEach(column -> arguments.add(Sql.text(column.name())));
    return Sql.lines(
        Sql.select(selected),
        "FROM " + Sql.subquery(byKey, "by_key"),
        "LATERAL VIEW merge_changes(" + Sql.list(arguments) + ") changes",
        "  AS " + columns);
  }

  private String storedRows() {
    List<Column> added = target.roles.added();
    return Sql.lines(
        Sql.select(
            key.select(ColumnNames::stored) + ", " + NO_TEXT + " AS edit",
            asText(target.versions.start(), "version_from"),
            asText(target.versions.end(), "version_to"),
            NO_TEXT + " AS next_from, " + NO_TEXT + " AS next_to",
            texts(column -> added.contains(column) ? NO_TEXT : ColumnNames.stored(column))),
        "FROM " + target.from());
  }

  private String texts(Function<Column, String> value) {
    return (shown.isEmpty()
            ? "''"
            : "merge_texts(" + Sql.list(shown, column -> target.plain(column, value)) + ")")
        + " AS texts";
  }

  private static String asText(String time, String name) {
    return "CAST(" + time + " AS STRING) AS " + name;
  }
}
