package org.hivemerge.hive.sql;

import java.util.Arrays;
import org.hivemerge.core.findings.Undoable;
import org.hivemerge.core.jobs.Rollback;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.SequenceOrder;

/** Finds and counts what a rollback takes back: a row for each key, and one for each event. */
final class UndoneSql {
  private final Rollback rollback;
  private final TargetSql target;
  private final KeySql key;
  private final WorkTables work;
  private final String since;

  UndoneSql(Rollback rollback, TargetSql target, WorkTables work) {
    this.rollback = rollback;
    this.target = target;
    this.work = work;
    key = target.key();
    since = Sql.literal(rollback.period().since(), rollback.target().history().time());
  }

  /** That a row of the target started at the rollback's time or later. It is never NULL. */
  String startsLater() {
    return "coalesce("
        + target.versions().start(rollback.target().boundaryType())
        + " >= "
        + since
        + ", false)";
  }

  /** That it started before, and ended at that time or later. */
  String endsLater() {
    return "NOT " + startsLater() + " AND " + end() + " >= " + since;
  }

  /** That an event of the memory {@code m} lies at that time or later. */
  String isLaterEvent() {
    return "m.event_time >= " + since;
  }

  TableName events() {
    return work.gathered(Slot.GATHER_EVENTS);
  }

  /** A key is new if its first version only seems to start earlier. */
  String findKeys() {
    String isNew = rollback.backdatesKeys() ? "n.digest IS NOT NULL" : "false";
    String isErased = rollback.erased().hasLists() ? "x.digest IS NOT NULL" : "false";
    String marked =
        Sql.lines(
            "SELECT k.*, " + isNew + " AS is_new, " + isErased + " AS is_erased",
            "FROM " + Sql.subquery(byKey(), "k"),
            rollback.backdatesKeys()
                ? joinDigests(
                    "key_digest",
                    Sql.name(rollback.events().name()) + " m",
                    " WHERE " + isNote() + " AND " + isLaterEvent(),
                    "n")
                : "",
            rollback.erased().hasLists()
                ? joinDigests("digest", ErasedSql.from(rollback.erased(), "m"), "", "x")
                : "");
    return Sql.temporaryCopy(
        work.batch(),
        Sql.lines(
            Sql.select(
                Arrays.asList(
                    key.stagedNames() + ", is_new, is_far_off, ended_rows + open_rows AS held_rows",
                    "later_rows + IF(is_new, ended_rows + open_rows, 0L) AS removed_rows",
                    "IF(is_new OR is_erased, 0L, ended_rows) AS reopened_rows",
                    Sql.nullOf(rollback.target().boundaryType()) + " AS next_to")),
            "FROM " + Sql.subquery(marked, "marked"),
            "WHERE later_rows > 0 OR is_new OR (ended_rows > 0 AND NOT is_erased)"));
  }

  /** An event whose time was raised has a row for each time, and goes whole. */
  String findEvents() {
    return Sql.temporaryCopy(
        events(),
        Sql.lines(
            "SELECT DISTINCT m.key_digest, m.event_order",
            "FROM " + Sql.name(rollback.events().name()) + " m",
            "WHERE " + isLaterEvent()));
  }

  String count() {
    String ofKeys =
        Sql.lines(
            "SELECT 1 AS undone_keys, removed_rows, reopened_rows, 0 AS forgotten_events,",
            "  IF(reopened_rows > 0 AND held_rows > 1, 1, 0) AS tangled_keys, IF(is_far_off, 1, 0) AS far_off_keys",
            "FROM " + Sql.name(work.batch()));
    String ofEvents =
        Sql.lines(
            "UNION ALL",
            "SELECT 0 AS undone_keys, 0L AS removed_rows, 0L AS reopened_rows, 1 AS forgotten_events,",
            "  0 AS tangled_keys, 0 AS far_off_keys",
            "FROM " + Sql.name(events()) + " m",
            "WHERE NOT " + isNote());
    return Summary.addSums(
        work,
        Arrays.asList(Undoable.values()),
        Sql.subquery(Sql.lines(ofKeys, rollback.events().exist() ? ofEvents : ""), "sides"));
  }

  /** No join finds a row with a NULL key, so a rollback leaves it alone as a merge does. */
  private String byKey() {
    String isFarOff =
        rollback
            .farOff()
            .map(
                day ->
                    "max(coalesce("
                        + end()
                        + " > "
                        + Sql.literal(day, rollback.target().history().time())
                        + ", false))")
            .orElse("false");
    return Sql.lines(
        Sql.select(
            Arrays.asList(
                key.select(ColumnNames::stored),
                "sum(IF(" + startsLater() + ", 1, 0)) AS later_rows",
                "sum(IF(" + endsLater() + ", 1, 0)) AS ended_rows",
                "sum(IF(NOT " + startsLater() + " AND " + end() + " IS NULL, 1, 0)) AS open_rows",
                isFarOff + " AS is_far_off")),
        "FROM " + target.from(),
        "WHERE NOT (" + key.hasNull(ColumnNames::stored) + ")",
        "GROUP BY " + Sql.list(Sql.each(key.columns(), ColumnNames::stored)));
  }

  private String joinDigests(String column, String table, String where, String alias) {
    return Sql.lines(
        "LEFT JOIN (SELECT DISTINCT m."
            + column
            + " AS digest FROM "
            + table
            + where
            + ") "
            + alias,
        "  ON "
            + key.sameDigest(
                alias + ".digest", key.digest(part -> "k." + ColumnNames.staged(part))));
  }

  private static String isNote() {
    return "(m.event_order LIKE " + Sql.text("%" + SequenceOrder.STARTS_EARLY) + ")";
  }

  private String end() {
    return target.versions().end(rollback.target().boundaryType());
  }
}
