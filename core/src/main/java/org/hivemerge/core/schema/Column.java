package org.hivemerge.core.schema;

import java.io.Serializable;
import java.util.Locale;

/** A column of a table or view. Its name is in lower case, as in Hive. */
public final class Column implements Serializable {
  private static final long serialVersionUID = 1L;

  /** The part that a column plays in the table's files. */
  public enum Layout {
    PLAIN,
    BUCKET,
    PARTITION,
    /** It has left the table, and only holds its place in {@link TableSchema#inLastingOrder}. */
    DROPPED
  }

  private final String name;
  private final ColumnType type;
  private final Layout layout;

  public Column(String name, ColumnType type, Layout layout) {
    this.name = name.toLowerCase(Locale.ROOT);
    this.type = type;
    this.layout = layout;
  }

  /** A column that plays no part in the table's files. */
  public Column(String name, ColumnType type) {
    this(name, type, Layout.PLAIN);
  }

  public static Column dropped() {
    return new Column("(dropped)", ColumnType.STRING, Layout.DROPPED);
  }

  public String name() {
    return name;
  }

  public ColumnType type() {
    return type;
  }

  public Layout layout() {
    return layout;
  }

  public boolean isPartition() {
    return layout == Layout.PARTITION;
  }

  public boolean isDropped() {
    return layout == Layout.DROPPED;
  }

  @Override
  public String toString() {
    return name;
  }
}
