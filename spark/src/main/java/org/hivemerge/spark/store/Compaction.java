package org.hivemerge.spark.store;

import org.hivemerge.core.record.Clutter;
import org.hivemerge.core.schema.TableName;

/** A partition, or a table without any, whose files are to be rewritten. */
public final class Compaction {
  public final TableName table;

  /** It is empty for a whole table. */
  public final String partition;

  /** As it was before. */
  public final Clutter clutter;

  /** In the store's own words. */
  public String state = "";

  public Compaction(TableName table, String partition, Clutter clutter) {
    this.table = table;
    this.partition = partition;
    this.clutter = clutter;
  }

  @Override
  public String toString() {
    return (table + " " + partition).trim();
  }
}
