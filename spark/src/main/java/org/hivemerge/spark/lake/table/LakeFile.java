package org.hivemerge.spark.lake.table;

import org.apache.hadoop.fs.Path;

/** A file of rows. Each format adds what it needs to read or to remove it. */
public abstract class LakeFile {
  public final Path location;

  /** As a scan reports it. */
  public final String path;

  /** It is empty in a table without partitions. */
  public final String partition;

  public final long bytes;

  /** The deleted rows that it still holds. It is at least 1 if there may be any. */
  public final long hiddenRows;

  protected LakeFile(Path location, String path, String partition, long bytes, long hiddenRows) {
    this.location = location;
    this.path = path;
    this.partition = partition;
    this.bytes = bytes;
    this.hiddenRows = hiddenRows;
  }
}
