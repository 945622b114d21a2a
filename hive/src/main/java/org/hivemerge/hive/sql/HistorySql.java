package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hivemerge.core.columns.History;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.findings.StagedEdit.Joins;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;

/** Type 2: a batch has one time, and changes only the end of each key's history. */
class HistorySql implements VersionsSql {
  final History history;
  final String storedEnd;
  private final BoundarySql boundary;
  private final Optional<String> openEnd;
  private final RunValues values;

  HistorySql(Target target, RunValues values) {
    this.values = values;
    history = target.history();
    boundary = new BoundarySql(history);
    storedEnd = boundary.readEnd(stored(history.validTo()));
    openEnd =
        history
            .openEnd()
            .filter(end -> !history.boundaries().areConverted())
            .map(end -> Sql.literal(end, history.time()));
  }

  @Override
  public String start(ColumnType type) {
    return history.storesStart() ? as(type, storedStart()) : Sql.nullOf(type);
  }

  /** The cast is inside, because vectorized Hive 3 gives 0 for one around the IF. */
  @Override
  public String end(ColumnType type) {
    String value = as(type, storedEnd);
    return openEnd
        .map(open -> "IF(" + storedEnd + " >= " + open + ", NULL, " + value + ")")
        .orElse(value);
  }

  @Override
  public List<String> isOpen() {
    return Collections.singletonList(
        openEnd.map(open -> endIs(">=", open)).orElse(storedEnd + " IS NULL"));
  }

  @Override
  public List<String> bearsOnBatch() {
    return Collections.singletonList(endIs(">=", asOf()));
  }

  @Override
  public List<String> outlastsBatch() {
    return Collections.singletonList(endIs(">", asOf()));
  }

  @Override
  public List<String> isAsSeen() {
    List<String> conditions = new ArrayList<>();
    if (history.storesStart()) {
      conditions.add(storedStart() + " <=> e.version_from");
    }
    conditions.add(end(history.time().type()) + " <=> e.version_to");
    return conditions;
  }

  @Override
  public List<String> joins(String joins, String start, boolean ended) {
    List<String> conditions = new ArrayList<>(ended ? bearsOnBatch() : outlastsBatch());
    // Without the concat, Hive would spend counters on a bloom filter of these two words.
    conditions.add(
        ended
            ? String.format(
                "IF(%s = %s, %s, %s) = concat(%s, '')",
                storedEnd, asOf(), Sql.word(Joins.ENDED), Sql.word(Joins.OPEN), joins)
            : joins + " = " + Sql.word(Joins.OPEN));
    return conditions;
  }

  @Override
  public Map<Column, String> endColumns(String end) {
    Map<Column, String> columns = new LinkedHashMap<>();
    Column validTo = history.validTo();
    columns.put(
        validTo,
        openEnd
            .map(open -> "coalesce(" + end + ", CAST(" + open + " AS " + validTo.type() + "))")
            .orElse(boundary.writeEnd(end)));
    history.current().ifPresent(current -> columns.put(current, flag(current, end + " IS NULL")));
    return columns;
  }

  @Override
  public String startColumn(String start) {
    return boundary.writeStart(start);
  }

  @Override
  public String hasWrongFlag() {
    return history
        .current()
        .map(
            current -> "NOT (" + stored(current) + " <=> " + flag(current, Sql.all(isOpen())) + ")")
        .orElse("false");
  }

  @Override
  public Map<String, String> facts(boolean datesBatch) {
    Map<String, String> facts = new LinkedHashMap<>();
    if (datesBatch) {
      facts.put("as_of", asOf());
    }
    history
        .firstFrom()
        .ifPresent(start -> facts.put("first_from", Sql.literal(start, history.time())));
    return facts;
  }

  private String asOf() {
    return values.of("as_of", () -> Sql.literal(history.asOf(), history.time()));
  }

  private String endIs(String comparison, String time) {
    return "(" + storedEnd + " IS NULL OR " + storedEnd + " " + comparison + " " + time + ")";
  }

  String storedStart() {
    return boundary.readStart(stored(history.validFrom()));
  }

  private String flag(Column current, String isOpen) {
    List<String> flags = Sql.each(history.currentValues(), Sql::text);
    if (flags.isEmpty()) {
      return "(" + isOpen + ")";
    }
    String text = String.format("IF(%s, %s, %s)", isOpen, flags.get(0), flags.get(1));
    return current.type().equals(ColumnType.STRING)
        ? text
        : "CAST(" + text + " AS " + current.type() + ")";
  }

  private String as(ColumnType type, String value) {
    return history.time().type().equals(type) ? value : "CAST(" + value + " AS " + type + ")";
  }
}
