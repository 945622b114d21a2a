package org.hivemerge.hive.sql;

import static org.hivemerge.hive.sql.ColumnNames.stored;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.adoption.BoundaryScale;
import org.hivemerge.core.adoption.Range;
import org.hivemerge.core.adoption.Survey;
import org.hivemerge.core.adoption.ValueGroup;
import org.hivemerge.core.adoption.VersionGroup;
import org.hivemerge.core.adoption.VersionGroup.Measure;
import org.hivemerge.core.adoption.VersionGroup.Trait;
import org.hivemerge.core.columns.Key;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;

/**
 * Surveys a table with Hive's own functions, in one query for each question.
 *
 * @param <E> how a query fails
 */
public final class SurveySql<E extends Exception> implements Survey<E> {
  /** Hive 3 vectorizes windows and nested conditions wrongly. */
  public static final Map<String, String> SETTINGS =
      Collections.singletonMap(HiveSettings.VECTORIZATION, "false");

  private static final String POSITION = "DECIMAL(30,9)";

  /** Gives a query's rows as text, by the columns' names. A row leaves out what is NULL. */
  public interface Queries<E extends Exception> {
    List<Map<String, String>> run(String query) throws E;
  }

  private final TableName table;
  private final Key key;
  private final Queries<E> queries;

  public SurveySql(TableName table, Key key, Queries<E> queries) {
    this.table = table;
    this.key = key;
    this.queries = queries;
  }

  @Override
  public List<ValueGroup> values(List<Column> columns) throws E {
    List<ValueGroup> groups = new ArrayList<>();
    for (Map<String, String> row : queries.run(valuesQuery(columns))) {
      groups.add(
          new ValueGroup(
              columns.get((int) number(row, "place")).name(),
              Objects.requireNonNull(row.get("shape")),
              number(row, "all_rows"),
              number(row, "distinct_values"),
              row.getOrDefault("example", "")));
    }
    return groups;
  }

  @Override
  public List<VersionGroup> versions(BoundaryScale boundaries, List<Column> flags) throws E {
    List<VersionGroup> groups = new ArrayList<>();
    for (Map<String, String> row : queries.run(versionsQuery(boundaries, flags))) {
      groups.add(versionGroup(row, flags));
    }
    return groups;
  }

  private String valuesQuery(List<Column> columns) {
    List<String> texts =
        Sql.each(
            columns, column -> "substr(" + text(column) + ", 1, " + ValueGroup.LONGEST_VALUE + ")");
    String counted =
        Sql.lines(
            "SELECT v.place, v.spelt, count(*) AS copies",
            "FROM " + Sql.name(table) + " t",
            "LATERAL VIEW posexplode(array(" + Sql.list(texts) + ")) v AS place, spelt",
            "GROUP BY v.place, v.spelt");
    String shaped =
        Sql.lines(
            "SELECT place, spelt, copies, CASE",
            "  WHEN spelt IS NULL THEN " + Sql.text(ValueGroup.MISSING),
            "  WHEN spelt RLIKE " + Sql.text(ValueGroup.TIME),
            "    THEN regexp_replace(spelt, '[0-9]', '9')",
            "  ELSE " + Sql.text(ValueGroup.OTHER) + " END AS shape",
            "FROM " + Sql.subquery(counted, "counted"));
    return Sql.lines(
        "SELECT place, shape, sum(copies) AS all_rows, count(*) AS distinct_values,",
        "  min(spelt) AS example",
        "FROM " + Sql.subquery(shaped, "shaped"),
        "GROUP BY place, shape");
  }

  private String versionsQuery(BoundaryScale boundaries, List<Column> flags) {
    Map<String, String> kinds = new LinkedHashMap<>();
    traits(boundaries)
        .forEach((trait, condition) -> kinds.put(name(trait), "IF(" + condition + ", 1, 0)"));
    kinds.put("spacing", spacing(boundaries));
    flagNames(flags).forEach(name -> kinds.put(name, name));
    List<String> described = Sql.each(kinds.keySet(), name -> kinds.get(name) + " AS " + name);
    List<String> summed = new ArrayList<>(kinds.keySet());
    summed.add("count(*) AS all_rows");
    for (Measure measure : Measure.values()) {
      described.add(measured(measure) + " AS " + name("its", measure));
      summed.add("min(" + name("its", measure) + ") AS " + name("least", measure));
      summed.add("max(" + name("its", measure) + ") AS " + name("greatest", measure));
    }
    String versions =
        Sql.lines(
            Sql.select(described),
            "FROM " + Sql.subquery(withNextStarts(boundaries, flags), "followed"));
    return Sql.lines(
        Sql.select(summed),
        "FROM " + Sql.subquery(versions, "described"),
        "GROUP BY " + Sql.list(new ArrayList<>(kinds.keySet())));
  }

  private static Map<Trait, String> traits(BoundaryScale boundaries) {
    String early = boundaries.earlyUntil().map(at -> "starts_at <= " + literal(at)).orElse("false");
    String far = boundaries.farFrom().map(at -> "ends_at >= " + literal(at)).orElse("false");
    String large = Sql.list(boundaries.largeNumbers(), number -> number + "L");
    Map<Trait, String> traits = new EnumMap<>(Trait.class);
    traits.put(Trait.FIRST, "place = 1");
    traits.put(Trait.EARLY, boundaries.areTimes() ? early + " OR starts_at = 0" : early);
    traits.put(Trait.UNENDED, "unended = 1");
    traits.put(
        Trait.FAR,
        large.isEmpty()
            ? far
            : far + " OR (next_start IS NULL AND CAST(ends_at AS BIGINT) IN (" + large + "))");
    traits.put(Trait.MIDNIGHT, "ends_at % 86400 = 0");
    traits.put(Trait.INVERTED, "ends_at < starts_at");
    traits.put(
        Trait.MISPLACED,
        "starts_at IS NULL OR next_start < ends_at OR (unended = 1 AND next_start IS NOT NULL)");
    return traits;
  }

  /** Keeps the distances that matter apart, and puts all gaps into one group. */
  private static String spacing(BoundaryScale boundaries) {
    String distance = measured(Measure.DISTANCE);
    StringBuilder cases = new StringBuilder("CASE WHEN " + distance + " < 0 THEN 'overlap'");
    cases.append("\n  WHEN " + distance + " = 0 THEN 'none'");
    boundaries
        .units()
        .forEach(
            (unit, length) ->
                cases.append(
                    String.format(
                        "\n  WHEN %s = %s THEN %s",
                        distance, literal(length), Sql.text(unit.toString()))));
    return cases + "\n  WHEN " + distance + " > 0 THEN 'gap' ELSE 'unknown' END";
  }

  private static String measured(Measure measure) {
    return measure == Measure.DISTANCE
        ? "(next_start - ends_at)"
        : measure == Measure.START ? "starts_at" : "ends_at";
  }

  private String withNextStarts(BoundaryScale boundaries, List<Column> flags) {
    List<String> narrow = new ArrayList<>();
    List<String> keyNames = new ArrayList<>();
    for (Column column : key.columns()) {
      String name = "key_" + keyNames.size();
      keyNames.add(name);
      narrow.add(stored(column) + " AS " + name);
    }
    String start =
        boundaries.start().map(column -> position(column, boundaries)).orElse(Sql.nullOf(POSITION));
    narrow.add(start + " AS starts_at");
    narrow.add(position(boundaries.end(), boundaries) + " AS ends_at");
    narrow.add("IF(" + stored(boundaries.end()) + " IS NULL, 1, 0) AS unended");
    for (int i = 0; i < flags.size(); i++) {
      narrow.add(text(flags.get(i)) + " AS " + flagNames(flags).get(i));
    }
    String inOrder =
        "OVER (PARTITION BY " + Sql.list(keyNames) + " ORDER BY starts_at, unended, ends_at)";
    List<String> followed =
        new ArrayList<>(
            Arrays.asList(
                "starts_at, ends_at, unended",
                "row_number() " + inOrder + " AS place",
                "lead(starts_at) " + inOrder + " AS next_start"));
    followed.addAll(flagNames(flags));
    String rows = Sql.lines(Sql.select(narrow), "FROM " + Sql.name(table) + " t");
    return Sql.lines(Sql.select(followed), "FROM " + Sql.subquery(rows, "narrow"));
  }

  /** Works on the digits, so that it suits every format, and no time zone plays a part. */
  private static String position(Column column, BoundaryScale boundaries) {
    if (!boundaries.areTimes()) {
      return "CAST(" + stored(column) + " AS " + POSITION + ")";
    }
    String digits = "rpad(regexp_replace(" + text(column) + ", '[^0-9]', ''), 23, '0')";
    return String.format(
        "CAST(86400L * datediff(CAST(regexp_replace(%1$s, '(....)(..)(..).*', '$1-$2-$3') AS DATE), DATE '1970-01-01')"
            + "\n  + 3600 * CAST(substr(%1$s, 9, 2) AS INT) + 60 * CAST(substr(%1$s, 11, 2) AS INT)"
            + "\n  + CAST(substr(%1$s, 13) AS DECIMAL(11,0)) * 0.000000001BD AS %2$s)",
        digits, POSITION);
  }

  private static VersionGroup versionGroup(Map<String, String> row, List<Column> flags) {
    Set<Trait> traits = EnumSet.allOf(Trait.class);
    traits.removeIf(trait -> number(row, name(trait)) == 0);
    Map<Measure, Range> ranges = new EnumMap<>(Measure.class);
    for (Measure measure : Measure.values()) {
      String least = row.get(name("least", measure));
      String greatest = row.get(name("greatest", measure));
      if (least != null && greatest != null) {
        ranges.put(measure, new Range(new BigDecimal(least), new BigDecimal(greatest)));
      }
    }
    Map<String, String> values = new HashMap<>();
    for (int i = 0; i < flags.size(); i++) {
      String value = row.get(flagNames(flags).get(i));
      if (value != null) {
        values.put(flags.get(i).name(), value);
      }
    }
    return new VersionGroup(number(row, "all_rows"), traits, ranges, values);
  }

  private static List<String> flagNames(List<Column> flags) {
    return Sql.each(flags, flag -> "flag_" + flags.indexOf(flag));
  }

  private static String name(Trait trait) {
    return "is_" + trait.label();
  }

  private static String name(String prefix, Measure measure) {
    return prefix + "_" + measure.label();
  }

  private static String text(Column column) {
    String text = "CAST(" + stored(column) + " AS STRING)";
    return column.type().isPadded() ? "rtrim(" + text + ")" : text;
  }

  private static String literal(BigDecimal position) {
    return "CAST(" + Sql.text(position.toPlainString()) + " AS " + POSITION + ")";
  }

  private static long number(Map<String, String> row, String column) {
    return Long.parseLong(Objects.requireNonNull(row.get(column)));
  }
}
