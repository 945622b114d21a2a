package org.hivemerge.core.schema;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An authorizer's row filter on a table, or its mask on one column. */
public final class Mask {
  private final TableName table;
  private final @Nullable String column;

  /** Takes null as the column of a row filter. */
  public Mask(TableName table, @Nullable String column) {
    this.table = table;
    this.column = column;
  }

  public TableName table() {
    return table;
  }

  /** Tells whether it changes a query that reads these columns of the table. */
  public boolean affects(Predicate<String> isRead) {
    return column == null || isRead.test(column);
  }

  @Override
  public String toString() {
    return table + (column == null ? " has a row filter" : " has a mask on its column " + column);
  }
}
