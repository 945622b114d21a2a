package org.hivemerge.core.acid;

import org.hivemerge.core.hash.Digest;
import org.hivemerge.core.schema.TableName;

/** Names the metastore lock that keeps two merges, of any engine, from writing a table at once. */
public final class Lease {
  /** Locks need no object behind their name, and this one keeps readers and other writers out. */
  public static final String DATABASE = "hive_merge_lease";

  public static final int LONGEST_LOCK_NAME = 128;

  private Lease() {}

  public static TableName on(TableName target) {
    String name = target.toString();
    return new TableName(DATABASE, name.length() <= LONGEST_LOCK_NAME ? name : Digest.of(name));
  }
}
