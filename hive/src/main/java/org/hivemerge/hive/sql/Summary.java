package org.hivemerge.hive.sql;

import java.util.EnumSet;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.findings.Total;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.core.timeline.Finding;

/**
 * The work table of {@link Findings}. Statements add rows to it, and the next phase adds those up.
 */
public final class Summary {
  /** The table's columns, in their order. */
  public enum Field implements Labelled {
    FINDING("STRING"),
    KEY_COUNT("BIGINT"),
    SOURCE_ROWS("BIGINT"),
    EVENT_COUNT("BIGINT"),
    COVERED_KEYS("BIGINT"),
    /** A {@link HashSum}. */
    HASH_SUM("STRING"),
    FIRST_EXAMPLE("STRING"),
    LAST_EXAMPLE("STRING");

    private final String type;

    Field(String type) {
      this.type = type;
    }
  }

  /** The names of the columns that hold a {@link Total}. */
  public static final String TOTALS =
      Sql.list(EnumSet.range(Field.KEY_COUNT, Field.HASH_SUM), Field::label);

  private Summary() {}

  public static String create(WorkTables work) {
    return Sql.temporaryTable(
        work.summary(),
        definitions(Field.FINDING, Field.COVERED_KEYS),
        definitions(Field.HASH_SUM, Field.LAST_EXAMPLE));
  }

  /** Adds one finding, from a query that has the column example and a row for each key. */
  public static String countKeys(WorkTables work, Finding finding, String keys) {
    return add(
        work,
        Sql.word(finding),
        "count(*)",
        "min(example), max(example)",
        Sql.subquery(keys, "found"));
  }

  /** Adds a finding, its number of keys and its two examples for each of a query's rows. */
  static String add(WorkTables work, String finding, String keys, String examples, String from) {
    return Sql.lines(
        "INSERT INTO " + Sql.name(work.summary()),
        "SELECT " + finding + ", " + keys + ", 0, 0, 0, NULL, " + examples,
        "FROM " + from);
  }

  private static String definitions(Field first, Field last) {
    return String.join(
        ", ", Sql.each(EnumSet.range(first, last), field -> field.label() + " " + field.type));
  }
}
