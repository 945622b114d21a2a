package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hivemerge.core.schema.Column;
import org.hivemerge.core.schema.ColumnType;
import org.hivemerge.core.schema.ColumnType.Kind;

/** Names the partitions that hold the changed keys, so that the write need not read the others. */
final class Partitions {
  /** Stands between the values in a name. One that holds it gives too many, and is not used. */
  static final String SEPARATOR = "\001";

  private final List<Column> columns = new ArrayList<>();
  private final Target target;

  Partitions(Target target) {
    this.target = target;
    for (Column column : target.table().columns()) {
      if (column.isPartition() && hasPlainLiterals(column.type())) {
        columns.add(column);
      }
    }
  }

  boolean exist() {
    return !columns.isEmpty();
  }

  /** False if a name stands for several partitions, because it leaves out one of their columns. */
  boolean areToldApart() {
    return all().size() == columns.size();
  }

  /** False if a name needs a column that the merge fills in itself, which no fetched row has. */
  boolean areNamedByValues() {
    return columns.stream().noneMatch(target::isBookkeeping);
  }

  /** Tells whether a source row's text can become part of a partition's name. */
  boolean haveText() {
    return all().stream().anyMatch(column -> column.type().kind() == Kind.TEXT);
  }

  /** The values of all partition columns, for {@link PartitionNames}. */
  String fullName(Function<Column, String> value) {
    return "concat_ws("
        + Sql.text(SEPARATOR)
        + ", "
        + Sql.list(
            Sql.each(all(), column -> "coalesce(CAST(" + value.apply(column) + " AS STRING), '')"))
        + ")";
  }

  List<Column> all() {
    return target.table().columns().stream()
        .filter(Column::isPartition)
        .collect(Collectors.toList());
  }

  /** The name of a row's partition. */
  String name(Function<Column, String> value) {
    List<String> parts = Sql.each(columns, column -> "CAST(" + value.apply(column) + " AS STRING)");
    return parts.size() == 1
        ? "coalesce(" + parts.get(0) + ", '')"
        : "concat_ws(" + Sql.text(SEPARATOR) + ", " + Sql.list(parts) + ")";
  }

  /**
   * Conditions that the rows of these partitions meet. There are none if the names are too many, or
   * if one has a NULL, which Hive's pruning and its tasks see differently.
   */
  List<String> conditions(Set<String> names) {
    if (!exist() || names.size() > Findings.MOST_PARTITIONS) {
      return Collections.emptyList();
    }
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      SortedSet<String> values = new TreeSet<>();
      for (String name : names) {
        String[] parts = name.split(SEPARATOR, -1);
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
          Target.stored(column)
              + " IN ("
              + Sql.list(Sql.each(values, value -> literal(value, column.type())))
              + ")");
    }
    return Collections.unmodifiableList(conditions);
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
        return value.matches("[\\w.-]+( [\\w.-]+)*") && !value.equals(target.nullPartition());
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
