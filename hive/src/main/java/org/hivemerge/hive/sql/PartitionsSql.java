package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.jobs.PartitionNames;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;

/** Names the partitions that hold the changed keys, so that the write need not read the others. */
final class PartitionsSql {
  private final List<Column> all;
  private final List<Column> columns;
  private final String nullPartition;

  PartitionsSql(List<Column> partitionColumns, String nullPartition) {
    this.nullPartition = nullPartition;
    all = partitionColumns;
    columns = new ArrayList<>(all);
    columns.removeIf(column -> !hasPlainLiterals(column.type()));
  }

  /** The same for names that consist of only these partition columns. */
  PartitionsSql by(List<Column> naming) {
    return new PartitionsSql(naming, nullPartition);
  }

  boolean exist() {
    return !columns.isEmpty();
  }

  /** Tells whether a source row's text can become part of a partition's name. */
  boolean haveText() {
    return all.stream().anyMatch(column -> column.type().kind() == Kind.TEXT);
  }

  /** The values of all partition columns, for {@link PartitionNames}. */
  String fullName(Function<Column, String> value) {
    return joined(all, value);
  }

  /** Like {@link #name}, but a NULL keeps its place, so no text can pass for two values. */
  String nameOfAny(Function<Column, String> value) {
    return joined(columns, value);
  }

  /** The name of a row's partition. */
  String name(Function<Column, String> value) {
    List<String> parts = Sql.each(columns, column -> "CAST(" + value.apply(column) + " AS STRING)");
    return parts.size() == 1
        ? "coalesce(" + parts.get(0) + ", '')"
        : "concat_ws(" + Sql.text(PartitionNames.SEPARATOR) + ", " + Sql.list(parts) + ")";
  }

  /**
   * Conditions that the rows of these partitions meet. There are none if the names are too many, or
   * if one has a NULL, which Hive's pruning and its tasks see differently.
   */
  List<String> conditions(Set<String> names, Function<Column, String> valueOf) {
    if (!exist() || names.size() > Findings.MOST_PARTITIONS) {
      return Collections.emptyList();
    }
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      SortedSet<String> values = new TreeSet<>();
      for (String name : names) {
        String[] parts = name.split(PartitionNames.SEPARATOR, -1);
        if (parts.length != columns.size() || !isPlain(parts[i], column.type())) {
          return Collections.emptyList();
        }
        values.add(parts[i]);
      }
      if (values.isEmpty()) {
        // New keys need no partition, but IN needs a value.
        values.add(column.type().kind() == Kind.DATE ? "1970-01-01" : "0");
      }
      conditions.add(
          valueOf.apply(column)
              + " IN ("
              + Sql.list(values, value -> literal(value, column.type()))
              + ")");
    }
    return Collections.unmodifiableList(conditions);
  }

  private static String joined(List<Column> columns, Function<Column, String> value) {
    return "concat_ws("
        + Sql.text(PartitionNames.SEPARATOR)
        + ", "
        + Sql.list(columns, column -> Sql.textOrEmpty(value.apply(column)))
        + ")";
  }

  private static boolean hasPlainLiterals(ColumnType type) {
    return type.kind() == Kind.INTEGER
        || type.kind() == Kind.DATE
        || type.equals(ColumnType.STRING);
  }

  /** Other text would have to survive the metastore's own parser and collation. */
  private boolean isPlain(String value, ColumnType type) {
    switch (type.kind()) {
      case INTEGER:
        return value.matches("-?\\d{1,18}");
      case DATE:
        return value.matches("(19|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d");
      default:
        return value.matches("[\\w.-]+( [\\w.-]+)*") && !value.equals(nullPartition);
    }
  }

  private static String literal(String value, ColumnType type) {
    switch (type.kind()) {
      case INTEGER:
        return value;
      case DATE:
        return "DATE " + Sql.text(value);
      default:
        return Sql.text(value);
    }
  }
}
