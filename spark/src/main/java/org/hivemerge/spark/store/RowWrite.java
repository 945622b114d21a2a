package org.hivemerge.spark.store;

import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.hivemerge.spark.values.ValueType;
import org.jspecify.annotations.Nullable;

/** A row to delete or to insert. An inserted one holds only until the next change is made. */
public final class RowWrite {
  public final @Nullable RowAddress deleted;

  /** It has the table's columns, each in its {@link ValueType}. */
  public final @Nullable InternalRow inserted;

  private RowWrite(@Nullable RowAddress deleted, @Nullable InternalRow inserted) {
    this.deleted = deleted;
    this.inserted = inserted;
  }

  public static RowWrite delete(@Nullable RowAddress row) {
    return new RowWrite(Objects.requireNonNull(row), null);
  }

  public static RowWrite insert(InternalRow row) {
    return new RowWrite(null, row);
  }
}
