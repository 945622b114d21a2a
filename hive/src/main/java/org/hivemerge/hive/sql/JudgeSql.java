package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.findings.StagedEdit;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.timeline.Edit;
import org.hivemerge.core.timeline.Finding;

/**
 * The pass over keys, hashes and times that gives each key its verdict, and the tables it fills.
 */
final class JudgeSql {

  private static final String EDIT =
      "joins, version_hash, version_from, version_to, next_from, next_to";

  private final Merge merge;
  private final TargetSql target;
  private final FoldedSql folded;
  private final WorkTables work;
  private final String keyNames;

  JudgeSql(Merge merge, TargetSql target, FoldedSql folded, WorkTables work) {
    this.folded = folded;
    this.merge = merge;
    this.target = target;
    this.work = work;
    this.keyNames = target.key().stagedNames();
  }

  /** Tells whether stored and wanted rows have a version id and carried values, be they NULL. */
  static boolean hasIdsAndValues(Merge merge) {
    return merge.carried().exist() || merge.ids().isPresent();
  }

  String createWanted() {
    return Sql.temporaryTable(
        work.wanted(),
        editDefinitions(),
        "event_order STRING" + (hasIdsAndValues(merge) ? ", version_id BIGINT, cells BINARY" : ""),
        target.key().definitions());
  }

  String createEdits() {
    return Sql.temporaryTable(
        work.edits(), editDefinitions(), target.key().definitionsWith(folded.values()));
  }

  /** Takes the query that gives a row of evidence for each key. */
  String judge(EvidenceSql evidence, String byKey, String extracts) {
    String more = hasIdsAndValues(merge) ? "version_id, cells, " : "";
    String verdicts =
        Sql.lines(
            "SELECT merge_verdict(named_struct(",
            Sql.indent(
                "  " + Sql.list(evidence.facts().arguments(extracts)) + "),\n  " + keyNames + ")"),
            "  AS (finding, " + EDIT + ", event_order,",
            "    " + Summary.TOTALS + ", example,",
            "    " + more + (folded.fetches() ? "source_row, " : "") + keyNames + ")",
            "FROM " + Sql.subquery(byKey, "evidence"));
    return Sql.lines(
        "FROM " + Sql.subquery(verdicts, "verdicts"),
        "INSERT INTO " + Sql.name(work.wanted()),
        "  SELECT finding, " + EDIT + ", event_order, " + more + keyNames,
        "  WHERE key_count IS NULL AND finding IN ("
            + Sql.list(Sql.each(wanted(), Sql::word))
            + ")",
        "INSERT INTO " + Sql.name(work.edits()),
        "  SELECT finding, " + EDIT + ", " + keyNames + (folded.fetches() ? "," : ""),
        folded.fetches() ? Sql.indent("  " + Sql.list(folded.unpacked())) : "",
        "  WHERE key_count IS NULL AND finding IN (" + Sql.list(Sql.each(edits(), Sql::word)) + ")",
        "INSERT INTO " + Sql.name(work.summary()),
        "  SELECT finding, " + Summary.TOTALS + ", example, example",
        "  WHERE key_count IS NOT NULL");
  }

  /**
   * A version as it was seen, and its boundaries to come. They have the columns' own type, so that
   * the apply statement needs no cast.
   */
  private String editDefinitions() {

    return String.format(
        "edit STRING, joins STRING, version_hash BIGINT,\nversion_from %s, version_to %1$s, next_from %1$s, next_to %1$s",
        target.roles().boundaryType());
  }

  private List<Finding> edits() {
    List<Finding> edits = new ArrayList<>(WorkTables.NARROW_EDITS);
    if (folded.fetches()) {
      edits.add(Edit.Action.ADD);
    }
    return edits;
  }

  private List<Finding> wanted() {
    List<Finding> wanted = new ArrayList<>(WorkTables.WANTED);
    wanted.removeIf(
        finding -> finding == StagedEdit.Special.REJECT && !merge.rejected().isPresent());
    return wanted;
  }
}
