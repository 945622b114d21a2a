package org.hivemerge.core.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
  private final ArrayList<Column> places;

  /** Takes the columns in the order of {@code SELECT *}, which has partition columns last. */
  public TableSchema(
      TableName name,
      Kind kind,
      List<Column> columns,
      Map<String, String> properties,
      long createdAt) {
    this(name, kind, columns, partitionsFirst(columns), properties, createdAt);
  }

  /** For a table whose columns can be moved or dropped. It takes their {@link #inLastingOrder}. */
  public TableSchema(
      TableName name,
      Kind kind,
      List<Column> columns,
      List<Column> places,
      Map<String, String> properties,
      long createdAt) {
    this.places = new ArrayList<>(places);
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
   * All columns, with the partition columns first. A column keeps its place when it is renamed,
   * moved or dropped, and one that is added comes last.
   */
  public List<Column> inLastingOrder() {
    return new ArrayList<>(places);
  }

  public boolean isBucketed() {
    return columns.values().stream().anyMatch(column -> column.layout() == Column.Layout.BUCKET);
  }

  public Map<String, String> properties() {
    return properties;
  }

  /**
   * Tells the table from others of its name, and is higher for a younger one. In Hive it counts the
   * seconds since 1970.
   */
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
    List<Column> allPlaces = inLastingOrder();
    allPlaces.addAll(added);
    return new TableSchema(name, kind, all, allPlaces, properties, createdAt);
  }

  private static List<Column> partitionsFirst(List<Column> columns) {
    List<Column> ordered = new ArrayList<>(columns);
    ordered.sort(Comparator.comparing(column -> !column.isPartition()));
    return ordered;
  }
}
