package org.hivemerge.core.plan;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.hivemerge.core.timeline.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Notices stored hashes of other columns or types than today's, under which every row would look
 * changed. It keeps no state, so it needs no right to alter the target, and covers hashes from
 * anywhere. A sample is cheap, and only a wrong hash in it starts the search for harm.
 */
final class HashCheck {
  static final String NEEDLESS = "needless";

  private static final String RIGHT = "right_hash";
  private static final String WRONG = "wrong_hash";
  private static final String MISSING = "missing_hash";
  private static final int SAMPLE = 1000;

  /** Fewer wrong hashes may be a few rows that someone edited. */
  private static final int WRONG_BY_DESIGN = 20;

  private final Target target;
  private final WorkTables work;

  HashCheck(Target target, WorkTables work) {
    this.target = target;
    this.work = work;
  }

  /** Null unless stored hashes make some key look changed. */
  @Nullable String sample(Findings findings) {
    if (target.hash() == null || findings.keys(Outcome.UPDATE) == 0) {
      return null;
    }
    Set<String> named = findings.examples(Findings.PARTITION);
    List<String> changed =
        named.isEmpty() ? Collections.emptyList() : new Partitions(target).conditions(named);
    String rows =
        Sql.lines(
            "SELECT " + target.storedHash() + " = " + target.computedHash() + " AS agrees",
            // A LIMIT would need a second task.
            "FROM " + Sql.name(target.table().name()) + " TABLESAMPLE (" + SAMPLE + " ROWS) t",
            changed.isEmpty() ? "" : "WHERE " + String.join(" AND ", changed));
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        String.format(
            "SELECT CASE WHEN agrees THEN %s WHEN NOT agrees THEN %s ELSE %s END, 1, 0, 0, 0, NULL, NULL, NULL",
            Sql.text(RIGHT), Sql.text(WRONG), Sql.text(MISSING)),
        "FROM " + Sql.subquery(rows, "sampled"));
  }

  /** A key that looks changed has a stored row, so no sample is empty. */
  static boolean wasSampled(Findings findings) {
    return findings.has(RIGHT) || findings.has(WRONG) || findings.has(MISSING);
  }

  /**
   * Finds the keys whose new row has the very values of a stored one with another hash. Null if
   * there is no reason to.
   */
  @Nullable String search(Findings findings) {
    if (findings.keys(WRONG) == 0) {
      return null;
    }
    Key key = target.key();
    String rows =
        Sql.lines(
            "SELECT DISTINCT " + key.example(Target::stored) + " AS example",
            "FROM " + Sql.name(target.table().name()) + " t",
            "LEFT SEMI JOIN "
                + Sql.name(work.wanted())
                + " w ON "
                + String.join(" AND ", key.joins(Target::stored, "w")),
            "  AND " + target.computedHash() + " = w.version_hash",
            "WHERE " + target.storedHash() + " <> " + target.computedHash());
    return JudgeSql.countKeys(work, NEEDLESS, rows);
  }

  static boolean mostAreWrong(Findings findings) {
    return findings.keys(WRONG) >= WRONG_BY_DESIGN && findings.keys(WRONG) > findings.keys(RIGHT);
  }
}
