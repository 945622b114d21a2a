package org.hivemerge.hive.sql;

import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.core.options.Names;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.core.text.Labelled;
import org.hivemerge.core.text.Literals;
import org.hivemerge.core.values.PlainCasts;

/** Quotes and lays out pieces of SQL. Users' names and text enter statements only through here. */
public final class Sql {
  private static final int LIST_WIDTH = 90;

  private Sql() {}

  public static String name(String identifier) {
    return Names.quoted(identifier);
  }

  public static String name(Column column) {
    return name(column.name());
  }

  public static String name(TableName table) {
    return Names.quoted(table);
  }

  public static String text(String value) {
    return Literals.quoted(value);
  }

  /** The text by which work tables know a constant. */
  public static String word(Labelled constant) {
    return text(constant.label());
  }

  /** Takes a truth value, a text, an integer, a date or a time. Any integer becomes a BIGINT. */
  public static String literal(Object plain) {
    if (plain instanceof String) {
      return text((String) plain);
    }
    if (plain instanceof Temporal) {
      return (plain instanceof LocalDate ? "DATE '" : "TIMESTAMP '")
          + PlainCasts.print(plain)
          + "'";
    }
    return plain instanceof Boolean ? plain.toString() : PlainCasts.print(plain) + "L";
  }

  public static String cast(String value, ColumnType type) {
    return "CAST(" + value + " AS " + type + ")";
  }

  public static String nullOf(Object type) {
    return "CAST(NULL AS " + type + ")";
  }

  static String textOrEmpty(String value) {
    return "coalesce(" + cast(value, ColumnType.STRING) + ", '')";
  }

  public static String definition(Column column) {
    return name(column) + " " + column.type();
  }

  /** True if there are no conditions. */
  public static String all(List<String> conditions) {
    return conditions.isEmpty() ? "true" : String.join(" AND ", conditions);
  }

  /** Empty if there are no conditions. */
  public static String where(List<String> conditions) {
    return conditions.isEmpty() ? "" : "WHERE " + all(conditions);
  }

  public static <T> List<String> each(Collection<T> items, Function<T, String> toSql) {
    return items.stream().map(toSql).collect(Collectors.toList());
  }

  /** Joins with commas, and continues a long list on indented lines. */
  public static String list(List<String> items) {
    StringBuilder list = new StringBuilder();
    int lineStart = 0;
    for (String item : items) {
      if (list.length() > 0) {
        boolean fits = list.length() - lineStart + item.length() < LIST_WIDTH;
        lineStart = fits ? lineStart : list.length();
        list.append(fits ? ", " : ",\n  ");
      }
      list.append(item);
    }
    return list.toString();
  }

  public static <T> String list(Collection<T> items, Function<T, String> toSql) {
    return list(each(items, toSql));
  }

  /** A select list with one entry, or group of entries, on each line. */
  public static String select(List<String> entries) {
    return "SELECT " + String.join(",\n", entries).replace("\n", "\n  ");
  }

  static String select(String... entries) {
    return select(Arrays.asList(entries));
  }

  /** ORC, because the default text format corrupts line breaks and the text \N. */
  public static String temporaryTable(TableName name, String... columns) {
    return lines(
        "CREATE TEMPORARY TABLE " + name(name) + " (",
        indent(String.join(",\n", columns)),
        ") STORED AS ORC");
  }

  public static String temporaryCopy(TableName name, String query) {
    return lines("CREATE TEMPORARY TABLE " + name(name) + " STORED AS ORC AS", query);
  }

  public static String properties(Map<String, String> properties) {
    return String.join(
        ",\n",
        each(properties.entrySet(), entry -> text(entry.getKey()) + "=" + text(entry.getValue())));
  }

  public static String setProperties(TableName table, Map<String, String> properties) {
    return "ALTER TABLE " + name(table) + " SET TBLPROPERTIES (" + properties(properties) + ")";
  }

  static String addColumns(TableName table, List<Column> columns, boolean isPartitioned) {
    return "ALTER TABLE "
        + name(table)
        + " ADD COLUMNS ("
        + list(columns, Sql::definition)
        + ")"
        + (isPartitioned ? " CASCADE" : "");
  }

  /** The end of a CREATE TABLE for a full ACID table. */
  public static String storedAsAcid(Map<String, String> properties) {
    Map<String, String> all = new TreeMap<>(properties);
    all.put("transactional", "true");
    all.put("transactional_properties", "default");
    return "STORED AS ORC TBLPROPERTIES (\n" + indent(properties(all)) + ")";
  }

  /** Joins lines, leaving out the empty ones. */
  public static String lines(String... lines) {
    return Arrays.stream(lines).filter(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
  }

  static String unionAll(List<String> queries) {
    return String.join("\nUNION ALL\n", queries);
  }

  public static String indent(String sql) {
    return "  " + sql.replace("\n", "\n  ");
  }

  public static String subquery(String query, String alias) {
    return "(\n" + indent(query) + "\n) " + alias;
  }
}
