package org.hivemerge.spark.acid.write;

import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.transaction.Intent;

/** The kinds of write. */
enum Operation {
  INSERT,
  OVERWRITE,
  DELETE,
  UPDATE,
  MERGE;

  boolean inserts() {
    return this != DELETE;
  }

  boolean deletes() {
    return this == DELETE || this == UPDATE || this == MERGE;
  }

  Intent intentOn(HiveTable table) {
    switch (this) {
      case INSERT:
        return Intent.toInsert(table);
      case OVERWRITE:
        return Intent.toReplace(table);
      case DELETE:
      case UPDATE:
        return Intent.toUpdate(table);
      default:
        return Intent.toMerge(table);
    }
  }
}
