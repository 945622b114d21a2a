package org.hivemerge.udf.erasure;

import java.util.Collections;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.hive.session.HiveTables;
import org.jspecify.annotations.Nullable;

/** What Hive compacts at once: a partition, or a table that has none. */
public final class CompactionUnit {
  private final TableName table;
  private final @Nullable String partition;

  /** Takes a partition's name, such as {@code city=oslo}. */
  public CompactionUnit(TableName table, @Nullable String partition) {
    this.table = table;
    this.partition = partition;
  }

  /**
   * Takes a text from {@link #toString}, and returns null unless it names a place of this table.
   */
  public static @Nullable CompactionUnit in(TableName table, String text) {
    if (text.equals(table.toString())) {
      return new CompactionUnit(table, null);
    }
    return text.startsWith(table + " ")
        ? new CompactionUnit(table, text.substring(table.toString().length() + 1))
        : null;
  }

  public void requestMajorCompaction() {
    // The metastore client's own method has other arguments in Hive 4.2.
    HiveTables.ask(
        "request a compaction of " + table,
        hive ->
            hive.compact2(
                table.database(), table.table(), partition, "major", Collections.emptyMap()));
  }

  @Override
  public String toString() {
    return partition == null ? table.toString() : table + " " + partition;
  }
}
