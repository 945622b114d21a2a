package org.hivemerge.spark.lake.table;

/** The step from one version of a table to a later one. */
public final class Commit {
  /** Stands for a parent that the table has forgotten. */
  public static final long UNKNOWN = -1;

  public final long version;
  public final long parent;

  /** It is 0 unless a job has made the commit. */
  public final long id;

  /** False for a compaction, and for a change of properties or columns. */
  public final boolean isWrite;

  public Commit(long version, long parent, long id, boolean changesRows) {
    this.version = version;
    this.parent = parent;
    this.id = id;
    isWrite = changesRows || id != 0;
  }
}
