package org.hivemerge.hive.sql;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hivemerge.core.columns.Batch;
import org.jspecify.annotations.Nullable;

/** Looks for the batch's keys only in the batch's partitions, if no key ever changes its own. */
final class FixedPartitionsSql {
  private final Batch source;
  private final BatchSql batch;
  private final PartitionsSql partitions;
  private final @Nullable Set<String> listed;

  /** Takes the rows of the {@link #list}, or null if there is none. */
  FixedPartitionsSql(Batch source, TargetSql target, BatchSql batch, @Nullable Set<String> listed) {
    this.source = source;
    this.batch = batch;
    this.listed = listed;
    partitions = target.partitions.by(source.fixedPartitionColumns());
  }

  /** A delete's columns may hold anything, so it names no partition, and all are read. */
  Optional<String> list(WorkTables work) {
    if (!partitions.exist()) {
      return Optional.empty();
    }
    String name = partitions.nameOfAny(column -> batch.unlessDelete(batch.value(column)));
    return Optional.of(
        Sql.temporaryCopy(
            work.partitions(),
            Sql.lines("SELECT DISTINCT " + name + " AS partition_name", "FROM " + batch.from())));
  }

  /** The conditions on the target's rows. There are none if all must be read. */
  List<String> conditions() {
    return listed == null
        ? Collections.emptyList()
        : partitions.conditions(listed, ColumnNames::stored);
  }

  /**
   * The same value of a source row, unless the row has come since the list was made. Its key would
   * pass for new. In a WHERE, Hive would try the guard on the source's empty partitions too.
   */
  String guarded(String value) {
    if (listed == null || batch.isCopied || conditions().isEmpty()) {
      return value;
    }
    return Sql.lines(
        "IF(merge_guard(" + Sql.all(partitions.conditions(listed, batch::value)) + ",",
        "    " + Sql.text(String.valueOf(source.changed().getMessage())) + "),",
        "  " + value + ", NULL)");
  }
}
