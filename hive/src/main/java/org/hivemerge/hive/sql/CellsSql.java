package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hivemerge.core.columns.Carried;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.values.Cells;

/** Packs the {@link Carried} values of a row into {@link Cells}, and takes them out again. */
public final class CellsSql {
  /** In a pattern of merge_pack, the place of a value. A mark of Cells stands for itself. */
  public static final char VALUE = '.';

  /**
   * The place of a value that is omitted if it is NULL. Hive 3 takes IS NULL of a nested value as
   * false.
   */
  public static final char VALUE_UNLESS_NULL = ',';

  private final Carried carried;
  private final TargetSql target;

  public CellsSql(Carried carried, TargetSql target) {
    this.carried = carried;
    this.target = target;
  }

  /** The cells of a stored row. A column that is yet to be added is NULL. */
  public String ofStored() {
    List<Column> added = target.roles.added();
    return pack(
        pattern(column -> Sql.text(markOf(column, added))),
        present(carried.columns(), added),
        ColumnNames::stored);
  }

  /** The cells of any columns, of which the lacking ones are NULL. */
  public static String pack(
      List<Column> columns, List<Column> lacking, Function<Column, String> value) {
    String pattern = String.join("", Sql.each(columns, column -> markOf(column, lacking)));
    return packCall(Sql.text(pattern), Sql.each(present(columns, lacking), value));
  }

  /** Takes a source row's pattern. */
  String of(String pattern, Function<Column, String> value) {
    return pack(pattern, carried.columns(), value);
  }

  /** The pattern of source rows in which NULL marks an omitted value. */
  String patternByNulls(List<Column> absent, Predicate<Column> mayOmit) {
    return patternOfSource(
        absent,
        column -> Sql.text(String.valueOf(mayOmit.test(column) ? VALUE_UNLESS_NULL : VALUE)));
  }

  /** The pattern of a source row, given the condition that it has the marker in a column. */
  String patternByMarkers(List<Column> absent, Function<Column, Optional<String>> omits) {
    String value = Sql.text(String.valueOf(VALUE));
    return patternOfSource(
        absent,
        column ->
            omits
                .apply(column)
                .map(
                    condition -> String.format("IF(%s, '%s', %s)", condition, Cells.OMITTED, value))
                .orElse(value));
  }

  public String unpack(String cells, Column column) {
    return unpack(cells, carried.places().indexOf(column), column);
  }

  public static String unpack(String cells, int position, Column column) {
    return String.format(
        "merge_unpack(%s, %s, %s)",
        cells, position, Sql.text(column.type().toString().replace("`", "")));
  }

  private String patternOfSource(List<Column> absent, Function<Column, String> ofPresent) {
    return pattern(
        column ->
            absent.contains(column)
                ? Sql.text(String.valueOf(Cells.OMITTED))
                : ofPresent.apply(column));
  }

  private String pattern(Function<Column, String> ofCarried) {
    List<String> parts = new ArrayList<>();
    for (Column column : carried.places()) {
      String part =
          carried.holds(column) ? ofCarried.apply(column) : Sql.text(String.valueOf(Cells.UNKNOWN));
      int last = parts.size() - 1;
      if (last >= 0 && isLiteral(parts.get(last)) && isLiteral(part)) {
        parts.set(last, (parts.get(last) + part).replace("''", ""));
      } else {
        parts.add(part);
      }
    }
    return parts.size() == 1 ? parts.get(0) : "concat(" + Sql.list(parts) + ")";
  }

  private static String markOf(Column column, List<Column> lacking) {
    return String.valueOf(lacking.contains(column) ? Cells.NULL : VALUE);
  }

  private static List<Column> present(List<Column> columns, List<Column> lacking) {
    List<Column> present = new ArrayList<>(columns);
    present.removeAll(lacking);
    return present;
  }

  private static boolean isLiteral(String sql) {
    return sql.startsWith("'");
  }

  private String pack(String pattern, List<Column> columns, Function<Column, String> value) {
    return packCall(pattern, Sql.each(columns, column -> target.plain(column, value)));
  }

  private static String packCall(String pattern, List<String> values) {
    List<String> arguments = new ArrayList<>(values);
    arguments.add(0, pattern);
    return "merge_pack(" + Sql.list(arguments) + ")";
  }
}
