package org.hivemerge.core.plan;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.timeline.Edit.Action;

/**
 * The pass over keys, hashes and times that gives each key its verdict, and the tables it fills.
 */
final class JudgeSql {
  /** The findings that become rows of the table of wanted rows. */
  static final List<String> WANTED =
      Collections.unmodifiableList(
          Arrays.asList(
              Findings.label(Action.ADD),
              Findings.label(Action.COPY),
              EventMemory.REMEMBER,
              EventMemory.FORGET));

  /** Those that go straight to the edits, because they need no wide row. */
  static final List<String> NARROW_EDITS =
      Collections.unmodifiableList(
          Arrays.asList(
              Findings.label(Action.CLOSE),
              Findings.label(Action.REOPEN),
              Findings.label(Action.REMOVE),
              StagedEdit.PROBE));

  private static final String EDIT =
      "joins, version_hash, version_from, version_to, next_from, next_to";

  private static final String TOTALS =
      "key_count, source_rows, event_count, covered_keys, hash_sum";

  private final Target target;
  private final WorkTables work;
  private final String keyNames;

  JudgeSql(Target target, WorkTables work) {
    this.target = target;
    this.work = work;
    this.keyNames = target.key().stagedNames();
  }

  static String createSummary(WorkTables work) {
    return Sql.temporaryTable(
        work.summary(),
        "finding STRING, key_count BIGINT, source_rows BIGINT, event_count BIGINT, covered_keys BIGINT",
        "hash_sum STRING, first_example STRING, last_example STRING");
  }

  /**
   * Adds a finding to the summary, from a query that has the column example and a row for each key.
   */
  static String countKeys(WorkTables work, String finding, String keys) {
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "SELECT " + Sql.text(finding) + ", count(*), 0, 0, 0, NULL, min(example), max(example)",
        "FROM " + Sql.subquery(keys, "found"));
  }

  String createWanted() {
    return Sql.temporaryTable(
        work.wanted(), editDefinitions(), "event_order STRING", target.key().definitions());
  }

  String createEdits() {
    return Sql.temporaryTable(work.edits(), editDefinitions(), target.key().definitions());
  }

  /** Takes the query that gives a row of evidence for each key. */
  String judge(EvidenceSql evidence, String byKey) {
    String verdicts =
        Sql.lines(
            "SELECT merge_verdict(named_struct(",
            Sql.indent("  " + Sql.list(evidence.facts()) + "),\n  " + keyNames + ")"),
            "  AS (finding, " + EDIT + ", event_order,",
            "    " + TOTALS + ", example,",
            "    " + keyNames + ")",
            "FROM " + Sql.subquery(byKey, "evidence"));
    return Sql.lines(
        "FROM " + Sql.subquery(verdicts, "verdicts"),
        "INSERT INTO " + Sql.name(work.wanted()),
        "  SELECT finding, " + EDIT + ", event_order, " + keyNames,
        "  WHERE key_count IS NULL AND finding IN (" + Sql.list(Sql.each(WANTED, Sql::text)) + ")",
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT finding, " + EDIT + ", " + keyNames,
        "  WHERE key_count IS NULL AND finding IN ("
            + Sql.list(Sql.each(NARROW_EDITS, Sql::text))
            + ")",
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT finding, " + TOTALS + ", example, example",
        "  WHERE key_count IS NOT NULL");
  }

  /**
   * A version as it was seen, and its boundaries to come. They have the columns' own type, so that
   * the apply statement needs no cast.
   */
  private String editDefinitions() {
    History history = target.history();
    return String.format(
        "edit STRING, joins STRING, version_hash BIGINT,\nversion_from %s, version_to %1$s, next_from %1$s, next_to %1$s",
        history == null ? target.timeType() : history.validTo.type());
  }
}
