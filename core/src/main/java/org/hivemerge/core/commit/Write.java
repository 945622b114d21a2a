package org.hivemerge.core.commit;

import org.hivemerge.core.schema.TableName;

/** One statement's write to a lasting table. */
public final class Write {
  /** What is written decides how the write is guarded. */
  public enum Kind {
    TARGET,
    /** Or the target's hashes alone, which no record of a step waits for. */
    SIDE_TABLE,
    /** Deletes events that are out of bounds, which concern no other writer. */
    PRUNING
  }

  private final Kind kind;
  private final TableName table;
  private final boolean changesRows;

  public Write(Kind kind, TableName table, boolean changesRows) {
    this.kind = kind;
    this.table = table;
    this.changesRows = changesRows;
  }

  public Kind kind() {
    return kind;
  }

  public TableName table() {
    return table;
  }

  /** False if the write may find nothing to change, and then leaves no trace in the metastore. */
  public boolean changesRows() {
    return changesRows;
  }
}
