package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.columns.Target;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.Catalog;
import org.hivemerge.core.schema.ColumnType;

/**
 * The statements that show changes: those that a merge would make, or that a table has recorded.
 */
public final class ReviewPlan {
  /** The action of a count that cannot be known. */
  public static final String UNKNOWN = "unknown";

  private final TargetSql target;
  private final WorkTables work;
  private final int limit;
  private final Map<String, String> settings;

  /** Throws a {@link Refusal} if the options do not suit. */
  public ReviewPlan(
      MergeOptions options, Target roles, Catalog catalog, HiveServer server, WorkTables work) {
    this.work = work;
    limit = Review.limit(options);
    target = new TargetSql(roles, catalog, server, new RunValues(false));
    settings = HiveSettings.ofMerge(roles, server).forCasts();
  }

  /** Follows a merge's fetch, and refuses what the merge would refuse before its first write. */
  public PhasePlan listEdits(Merge merge, Findings findings) {

    merge.requireFetched(findings);
    if (!merge.writes(findings)) {
      return PhasePlan.idle("The merge would change nothing");
    }
    return listing(
        "Comparing the values of " + Messages.count(findings.changedKeys(), "key"),
        new ListSql(target, work).ofEdits());
  }

  public PhasePlan listRecorded(Period period) {
    return listing(
        "Reading what "
            + target.roles().table()
            + " recorded from "
            + period.textOf(period.since())
            + period.until().map(until -> " until " + period.textOf(until)).orElse(" on"),
        new ListSql(target, work).ofPeriod(period));
  }

  /**
   * Prints the counts, and then the first keys' rows.
   *
   * @param found false if the work table of changes is empty or missing
   * @param overwritten the columns whose changes the rows do not record
   */
  public PhasePlan show(boolean found, boolean withTimes, Set<String> overwritten) {
    Map<Slot, String> statements = new EnumMap<>(Slot.class);
    statements.put(Slot.COUNT_CHANGES, counts(found, overwritten));
    statements.put(
        Slot.SHOW_CHANGES,
        found && limit > 0
            ? firstKeys(withTimes)
            : noRows(
                (withTimes ? "'' AS changed_at, " : "")
                    + "'' AS action, '' AS `key`, '' AS column_name, '' AS old_value, '' AS new_value"));
    statements.put(Slot.REPORT, Phase.REPORT.statement());
    String progress =
        limit == 0
            ? "Counting the changes, and showing no keys"
            : "Counting the changes, and showing up to " + Messages.count(limit, "key");
    String unknown =
        overwritten.isEmpty()
            ? ""
            : ". Warning: "
                + Messages.list(overwritten)
                + " may have changed too, but an overwritten value leaves no trace";
    return new PhasePlan(
        (found ? progress : "There are no changes") + unknown, statements, settings);
  }

  private PhasePlan listing(String progress, String statement) {
    return new PhasePlan(
        progress, Collections.singletonMap(Slot.LIST_CHANGES, statement), settings);
  }

  private String counts(boolean found, Set<String> overwritten) {
    List<String> parts = new ArrayList<>();
    if (found) {
      parts.add(
          Sql.lines(
              "SELECT place, action, column_name, count(*) AS `keys`",
              "FROM " + Sql.name(work.changes()),
              "WHERE is_count",
              "GROUP BY place, action, column_name"));
    }
    for (String column : overwritten) {
      parts.add(
          String.format(
              "SELECT %s AS place, %s AS action, %s AS column_name, %s AS `keys`",
              Integer.MAX_VALUE,
              Sql.text(UNKNOWN),
              Sql.text(column),
              Sql.nullOf(ColumnType.BIGINT)));
    }
    return parts.isEmpty()
        ? noRows("'' AS action, '' AS column_name, 0L AS `keys`")
        : Sql.lines(
            "SELECT action, column_name, `keys`",
            "FROM " + Sql.subquery(String.join("\nUNION ALL\n", parts), "counts"),
            "ORDER BY place, column_name");
  }

  private String firstKeys(boolean withTimes) {
    List<String> key = ListSql.keyParts(target.key().columns().size());
    String first =
        Sql.lines(
            "SELECT key_digest, " + Sql.list(key),
            "FROM " + Sql.name(work.changes()),
            "WHERE NOT is_count AND place = 1",
            "ORDER BY " + Sql.list(key) + " LIMIT " + limit);
    return Sql.lines(
        "SELECT "
            + (withTimes ? "c.changed_at, " : "")
            + "c.action, c.key_text AS `key`, c.column_name,",
        "  c.text_before AS old_value, c.text_after AS new_value",
        "FROM " + Sql.name(work.changes()) + " c",
        "JOIN "
            + Sql.subquery(first, "k")
            + " ON "
            + target.key().sameDigest("c.key_digest", "k.key_digest"),
        "WHERE NOT c.is_count",
        "ORDER BY " + Sql.list(Sql.each(key, part -> "c." + part)) + ", c.place");
  }

  private static String noRows(String columns) {
    return "SELECT " + columns + " LIMIT 0";
  }
}
