package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.TableName;

/** Quotes and lays out pieces of SQL. Users' names and text enter statements only through here. */
public final class Sql {
  private static final int LIST_WIDTH = 90;

  private Sql() {}

  static String name(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  static String name(Column column) {
    return name(column.name());
  }

  public static String name(TableName table) {
    return (table.database().isEmpty() ? "" : name(table.database()) + ".") + name(table.table());
  }

  public static String text(String value) {
    StringBuilder literal = new StringBuilder("'");
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      // Hive would expand ${ as a variable, and clients split scripts at a semicolon.
      if (c < ' ' || c == '{' || c == ';') {
        literal.append(String.format(Locale.ROOT, "\\%03o", (int) c));
      } else {
        literal.append(c == '\'' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return literal.append("'").toString();
  }

  /** The text by which work tables know a constant. */
  static String word(Enum<?> constant) {
    return text(Findings.label(constant));
  }

  static <T> List<String> each(Collection<T> items, Function<T, String> toSql) {
    return items.stream().map(toSql).collect(Collectors.toList());
  }

  /** Joins with commas, and continues a long list on indented lines. */
  static String list(List<String> items) {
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

  /** A select list with one entry, or group of entries, on each line. */
  static String select(List<String> entries) {
    return "SELECT " + String.join(",\n", entries).replace("\n", "\n  ");
  }

  /** ORC, because the default text format corrupts line breaks and the text \N. */
  static String temporaryTable(TableName name, String... columns) {
    return lines(
        "CREATE TEMPORARY TABLE " + name(name) + " (",
        indent(String.join(",\n", columns)),
        ") STORED AS ORC");
  }

  static String temporaryCopy(TableName name, String query) {
    return lines("CREATE TEMPORARY TABLE " + name(name) + " STORED AS ORC AS", query);
  }

  static String properties(Map<String, String> properties) {
    return String.join(
        ",\n",
        each(properties.entrySet(), entry -> text(entry.getKey()) + "=" + text(entry.getValue())));
  }

  /** Joins lines, leaving out the empty ones. */
  static String lines(String... lines) {
    List<String> kept = new ArrayList<>();
    for (String line : lines) {
      if (!line.isEmpty()) {
        kept.add(line);
      }
    }
    return String.join("\n", kept);
  }

  static String indent(String sql) {
    return "  " + sql.replace("\n", "\n  ");
  }

  static String subquery(String query, String alias) {
    return "(\n" + indent(query) + "\n) " + alias;
  }
}
