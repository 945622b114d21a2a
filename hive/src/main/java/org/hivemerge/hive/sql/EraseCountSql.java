package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hivemerge.core.findings.Erasable;
import org.hivemerge.core.jobs.Erasure;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.timeline.Finding;
import org.hivemerge.core.timeline.Problem;

/**
 * Counts what an erasure's keys have in each table. One grouping serves them all, because a job has
 * too few counters for a join with each.
 */
final class EraseCountSql {
  private static final List<Finding> OF_LIST =
      Collections.unmodifiableList(
          Arrays.asList(
              Problem.LOSSY_CAST, Problem.NULL_KEY, Erasable.KEYS, Erasable.KEYLESS_ROWS));

  private final Erasure erasure;
  private final KeySql key;
  private final String digestOfRejectedRow;
  private final WorkTables work;
  private final List<Finding> counted = new ArrayList<>(OF_LIST);

  EraseCountSql(Erasure erasure, KeySql key, String digestOfRejectedRow, WorkTables work) {
    this.digestOfRejectedRow = digestOfRejectedRow;
    this.erasure = erasure;
    this.key = key;
    this.work = work;
    Collections.addAll(counted, Erasable.ROWS, Erasable.KNOWN, Erasable.EVENTS);
    if (erasure.rejected().exists()) {
      counted.add(Erasable.REJECTS);
    }
  }

  String count() {
    return Summary.addSums(
        work,
        counted,
        Sql.lines(
            Sql.subquery(byKey(), "by_key"),
            "WHERE " + String.join(" + ", Sql.each(OF_LIST, EraseCountSql::column)) + " > 0"));
  }

  private String byKey() {
    return Sql.lines(
        Sql.select(
            Sql.each(
                counted,
                finding ->
                    "sum(IF(finding = " + Sql.word(finding) + ", 1, 0)) AS " + column(finding))),
        "FROM " + Sql.subquery(String.join("\nUNION ALL\n", sides()), "sides"),
        "GROUP BY digest");
  }

  private List<String> sides() {

    List<String> sides = new ArrayList<>();
    sides.add(digests("finding", "key_digest", work.batch()));
    sides.add(digests(Sql.word(Erasable.ROWS), key.digest(ColumnNames::stored), erasure.target()));
    if (erasure.erased().hasLists()) {
      sides.add(digests(Sql.word(Erasable.KNOWN), "digest", ErasedSql.from(erasure.erased(), "t")));
    }
    if (erasure.memory().exists()) {
      sides.add(digests(Sql.word(Erasable.EVENTS), "key_digest", erasure.memory().name()));
    }
    if (erasure.rejected().exists()) {
      sides.add(
          digests(Sql.word(Erasable.REJECTS), digestOfRejectedRow, erasure.rejected().name()));
    }
    return sides;
  }

  private static String digests(String finding, String digest, TableName table) {
    return digests(finding, digest, Sql.name(table) + " t");
  }

  private static String digests(String finding, String digest, String from) {
    return String.format("SELECT %s AS finding, %s AS digest FROM %s", finding, digest, from);
  }

  private static String column(Finding finding) {
    return Sql.name(finding.label());
  }
}
