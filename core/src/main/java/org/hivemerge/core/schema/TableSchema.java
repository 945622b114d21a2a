package org.hivemerge.core.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the planner knows of a table or view. */
public final class TableSchema implements Serializable {
  private static final long serialVersionUID = 1L;

  /** What may be done with a table. */
  public enum Kind {
    /** A job may change its rows. */
    WRITABLE,
    OTHER_TABLE,
    VIEW
  }

  private final TableName name;
  private final Kind kind;
  private final Map<String, String> properties;
  private final long createdAt;
  private final Map<String, Column> columns = new LinkedHashMap<>();

  /** Takes the columns in the order of {@code SELECT *}, which has partition columns last. */
  public TableSchema(
      TableName name,
      Kind kind,
      List<Column> columns,
      Map<String, String> properties,
      long createdAt) {
    this.name = name;
    this.properties = Collections.unmodifiableMap(properties);
    this.createdAt = createdAt;
    this.kind = kind;
    columns.forEach(column -> this.columns.put(column.name(), column));
  }

  public TableName name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  public List<Column> columns() {
    return Collections.unmodifiableList(new ArrayList<>(columns.values()));
  }

  public List<Column> partitionColumns() {
    return columns.values().stream().filter(Column::isPartition).collect(Collectors.toList());
  }

  /**
   * All columns, with the partition columns first. A column keeps its place when it is renamed, and
   * one that is added comes last.
   */
  public List<Column> inLastingOrder() {
    List<Column> ordered = new ArrayList<>(partitionColumns());
    columns.values().stream().filter(column -> !column.isPartition()).forEach(ordered::add);
    return ordered;
  }

  public boolean isBucketed() {
    return columns.values().stream().anyMatch(column -> column.layout() == Column.Layout.BUCKET);
  }

  public Map<String, String> properties() {
    return properties;
  }

  /** In seconds since 1970. */
  public long createdAt() {
    return createdAt;
  }

  /** Finds a column by its name in lower case. */
  public @Nullable Column column(String columnName) {
    return columns.get(columnName);
  }

  @Override
  public String toString() {
    return name.toString();
  }

  /** The table as it is after ADD COLUMNS. */
  public TableSchema with(List<Column> added) {
    List<Column> all = new ArrayList<>(columns());
    all.addAll(all.size() - partitionColumns().size(), added);
    return new TableSchema(name, kind, all, properties, createdAt);
  }
}
