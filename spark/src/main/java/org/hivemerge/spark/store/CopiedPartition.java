package org.hivemerge.spark.store;

import org.hivemerge.core.schema.TableName;

/** How one partition of a copy compares with its {@link Original}. */
public final class CopiedPartition {
  public final TableName table;

  /** It is empty for a whole table. */
  public final String partition;

  public final long originalRows;
  public final long copiedRows;

  /** Both the numbers of rows and the sums of their hashes are equal. */
  public final boolean agrees;

  public CopiedPartition(
      TableName table, String partition, long originalRows, long copiedRows, boolean agrees) {
    this.table = table;
    this.partition = partition;
    this.originalRows = originalRows;
    this.copiedRows = copiedRows;
    this.agrees = agrees;
  }

  @Override
  public String toString() {
    return (table + " " + partition).trim();
  }
}
