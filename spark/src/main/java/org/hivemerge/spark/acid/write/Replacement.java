package org.hivemerge.spark.acid.write;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.sources.Filter;
import org.hivemerge.core.error.ErrorCode;
import org.hivemerge.core.error.Messages;
import org.hivemerge.core.error.Refusal;
import org.hivemerge.spark.acid.metastore.PartitionName;
import org.hivemerge.spark.acid.transaction.AcidTransaction;
import org.hivemerge.spark.acid.transaction.Intent;
import org.hivemerge.spark.acid.types.PartitionFilter;
import org.hivemerge.spark.acid.types.PartitionValues;
import org.jspecify.annotations.Nullable;

/** The partitions that an overwrite or a truncation replaces. */
public final class Replacement {
  private final WriteTarget target;

  /** Without one, only the partitions that get rows are replaced. */
  private final @Nullable Predicate<String> scope;

  private Replacement(WriteTarget target, @Nullable Predicate<String> scope) {
    this.target = target;
    this.scope = scope;
  }

  static Replacement ofWritten(WriteTarget target) {
    return new Replacement(target, target.table.isPartitioned() ? null : name -> true);
  }

  static Replacement where(WriteTarget target, Filter[] filters) {
    PartitionFilter scope = new PartitionFilter(target.table, Arrays.asList(filters));
    if (scope.used().size() < filters.length) {
      throw Refusal.of(
          ErrorCode.MERGE_UNSUPPORTED,
          "An overwrite replaces whole partitions of "
              + target.table
              + ", so its condition may name only partition columns. Use MERGE instead.");
    }
    return new Replacement(target, scope);
  }

  /** Gives each an empty base, so that a snapshot from before still has its rows. */
  public static void truncate(WriteTarget target, Predicate<String> partitions) {
    target.table.requireChangeable();
    AcidTransaction transaction = Intent.toReplace(target.table).begin(target.settings);
    try {
      List<StagedFile> none = Collections.emptyList();
      new TableWrite(target, transaction)
          .publish(none, new Replacement(target, partitions).partitions(none));
      transaction.commit();
    } finally {
      transaction.end();
    }
  }

  Set<String> partitions(List<StagedFile> files) {
    Set<String> replaced = files.stream().map(file -> file.partition).collect(Collectors.toSet());
    // By their values, because a partition may also exist under another spelling.
    PartitionValues values = new PartitionValues(target.table);
    Set<InternalRow> withRows = replaced.stream().map(values::parse).collect(Collectors.toSet());
    Predicate<String> isReplaced =
        scope == null ? name -> withRows.contains(values.parse(name)) : scope;
    for (String written : replaced) {
      if (!isReplaced.test(written)) {
        throw Refusal.of(
            ErrorCode.MERGE_CONSTRAINT,
            "The overwrite has rows for the partition "
                + Messages.quote(written)
                + ", which its condition does not cover, and nothing was written."
                + " Filter them out, or widen the condition.");
      }
    }
    target.metastore().partitions().names(target.table).stream()
        .filter(isReplaced)
        .map(name -> PartitionName.of(target.table.partitionColumns(), PartitionName.values(name)))
        .forEach(replaced::add);
    return replaced;
  }
}
