package org.hivemerge.spark.acid.write;

import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.ConnectorOptions;
import org.hivemerge.spark.acid.metastore.HiveColumn;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.types.Bucketing;
import org.hivemerge.spark.acid.types.RowIdColumn;

/** A table as a write reaches it. */
public final class WriteTarget {
  public final ConnectorOptions settings;
  public final HiveTable table;
  final boolean hasBucketFunction;

  /** Spark finds the bucket function only if it found the table in a catalog. */
  public WriteTarget(ConnectorOptions settings, HiveTable table, boolean hasBucketFunction) {
    this.settings = settings;
    this.table = table;
    this.hasBucketFunction = hasBucketFunction;
  }

  Metastore metastore() {
    return settings.metastore();
  }

  /** For rows that are deleted by their ids, and perhaps others that are added. */
  public void requireRowChanges(boolean inserts) {
    requireAllowed(inserts ? Operation.MERGE : Operation.DELETE);
  }

  void requireAllowed(Operation operation) {
    table.requireChangeable();
    if (operation.deletes() && table.isInsertOnly()) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          table
              + " is insert-only, so no row of it can be updated or deleted. Make it fully"
              + " transactional with Hive, or overwrite it.");
    }
    for (HiveColumn column : table.columns()) {
      if (operation.deletes() && RowIdColumn.named(column.name()).isPresent()) {
        throw Refusal.of(
            ErrorCode.MERGE_UNSUPPORTED,
            "The column "
                + column.name()
                + " of "
                + table
                + " hides the rows' ids. Rename it with Hive.");
      }
    }
    if (operation.inserts() && !table.checks().isEmpty()) {
      throw Refusal.of(
          ErrorCode.MERGE_CONSTRAINT,
          table
              + " has the CHECK constraint "
              + Messages.quote(table.checks().get(0))
              + ", which Spark might evaluate differently from Hive. Write the table with Hive, or"
              + " drop the constraint.");
    }
    if (operation.inserts() && table.isBucketed()) {
      Bucketing.requireSupported(table);
    }
  }
}
