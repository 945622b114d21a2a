package org.hivemerge.udf.session;

import java.util.Collections;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.thrift.TException;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hooks.SessionException;
import org.jspecify.annotations.Nullable;

/** What Hive compacts at once: a partition, or a table that has none. */
final class Place {
  private final TableName table;
  private final @Nullable String partition;

  /** Takes a partition's name, such as {@code city=oslo}. */
  Place(TableName table, @Nullable String partition) {
    this.table = table;
    this.partition = partition;
  }

  static Place parse(String text) {
    String[] parts = text.split(" ", 2);
    String[] name = parts[0].split("\\.", 2);
    return new Place(new TableName(name[0], name[1]), parts.length == 1 ? null : parts[1]);
  }

  void requestMajorCompaction() {
    try {
      Hive.get()
          .getMSC()
          .compact2(
              table.database(),
              table.table(),
              partition,
              CompactionType.MAJOR,
              Collections.emptyMap());
    } catch (HiveException | TException e) {
      throw new SessionException("request a compaction of " + table, e);
    }
  }

  @Override
  public String toString() {
    return partition == null ? table.toString() : table + " " + partition;
  }
}
