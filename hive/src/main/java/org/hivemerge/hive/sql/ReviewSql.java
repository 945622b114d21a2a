package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hivemerge.core.columns.StoredColumns;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.core.jobs.NewRows;
import org.hivemerge.core.jobs.Pass;
import org.hivemerge.core.jobs.Period;
import org.hivemerge.core.jobs.Pipeline;
import org.hivemerge.core.jobs.Result;
import org.hivemerge.core.jobs.Review;
import org.hivemerge.core.options.MergeOptions;
import org.hivemerge.core.schema.ColumnType;

/**
 * The statements that show changes: those that a merge would make, or that a table has recorded.
 */
final class ReviewSql implements Pipeline.Reviewer {
  private final PhasePlan plan;

  private final TargetSql target;
  private final WorkTables work;
  private final WorkTables.Contents contents;
  private final int limit;
  private final Map<String, String> settings;

  /** Throws a {@link Refusal} if the options do not suit. */
  ReviewSql(MergeOptions options, StoredColumns stored, ScriptSession session, PhasePlan plan) {
    this.plan = plan;
    work = session.workTables();
    contents = session.contents();
    limit = Review.limit(options);
    target = new TargetSql(stored, session.catalog(), session.server(), new RunValues(false));
    settings = HiveSettings.ofMerge(stored.target, session.server()).forCasts();
  }

  @Override
  public void listEdits(Pass pass, NewRows rows) {
    plan.copy(work.changes(), new ListSql(target, work).ofEdits()).under(settings);
  }

  @Override
  public void listRecorded(Period period) {
    plan.copy(work.changes(), new ListSql(target, work).ofPeriod(period)).under(settings);
  }

  /** Prints the counts, and then the first keys' rows. */
  @Override
  public boolean show(boolean withTimes, Set<String> overwritten) {
    boolean found = contents.exists(work.changes()) && contents.rows(work.changes()) > 0;
    plan.add(counts(found, overwritten))
        .add(
            found && limit > 0
                ? firstKeys(withTimes)
                : noRows(
                    (withTimes ? "'' AS changed_at, " : "")
                        + "'' AS action, '' AS `key`, '' AS column_name, '' AS old_value, '' AS new_value"))
        .under(settings);
    return found;
  }

  @Override
  public Result result() {
    return new Result(Collections.emptyList());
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
              Sql.text(Review.UNKNOWN),
              Sql.text(column),
              Sql.nullOf(ColumnType.BIGINT)));
    }
    return parts.isEmpty()
        ? noRows("'' AS action, '' AS column_name, 0L AS `keys`")
        : Sql.lines(
            "SELECT action, column_name, `keys`",
            "FROM " + Sql.subquery(Sql.unionAll(parts), "counts"),
            "ORDER BY place, column_name");
  }

  private String firstKeys(boolean withTimes) {
    List<String> key = ListSql.keyParts(target.key.columns.size());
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
            + target.key.sameDigest("c.key_digest", "k.key_digest"),
        "WHERE NOT c.is_count",
        "ORDER BY " + Sql.list(key, part -> "c." + part) + ", c.place");
  }

  private static String noRows(String columns) {
    return "SELECT " + columns + " LIMIT 0";
  }
}
