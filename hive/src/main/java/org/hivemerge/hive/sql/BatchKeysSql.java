package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hivemerge.core.jobs.Merge;
import org.hivemerge.core.options.Option;
import org.hivemerge.core.schema.Column;

/** Which keys of the target get a verdict, for each {@link BatchKind}. */
abstract class BatchKeysSql {
  final TargetSql target;
  final BatchSql batch;

  private BatchKeysSql(TargetSql target, BatchSql batch) {
    this.target = target;
    this.batch = batch;
  }

  static BatchKeysSql of(Merge merge, TargetSql target, BatchSql batch, HiveServer server) {
    return merge.options().isSnapshot()
        ? new Snapshot(merge, target, batch, server)
        : new Increment(target, batch);
  }

  /** A query of those keys, with repeats. */
  abstract String keys();

  /** Tells whether all keys of the target are read, so that no join has to pick them. */
  abstract boolean readsAll(boolean shufflesAll);

  /** The condition that a stored row is deleted if the source lacks its key. */
  abstract Optional<String> isCovered();

  String keysOfSource() {
    return "SELECT " + target.key().select(batch::value) + " FROM " + batch.from();
  }

  private static final class Increment extends BatchKeysSql {
    Increment(TargetSql target, BatchSql batch) {
      super(target, batch);
    }

    @Override
    String keys() {
      return keysOfSource();
    }

    @Override
    boolean readsAll(boolean shufflesAll) {
      return shufflesAll;
    }

    @Override
    Optional<String> isCovered() {
      return Optional.empty();
    }
  }

  private static final class Snapshot extends BatchKeysSql {
    private final List<String> scope = new ArrayList<>();
    private final boolean isStack;

    Snapshot(Merge merge, TargetSql target, BatchSql batch, HiveServer server) {
      super(target, batch);
      isStack = merge.options().isStack();
      String predicate = merge.options().text(Option.SCOPE);
      if (predicate != null) {
        // If ORC's filter cannot be switched off, only a function around the scope keeps it from
        // there.
        boolean hidden =
            !merge.scopeColumns().stream().allMatch(Column::isPartition)
                && HiveSettings.isLockedOn(HiveSettings.ORC_FILTER, server);
        scope.add(hidden ? "row_hash(" + predicate + ") = row_hash(true)" : "(" + predicate + ")");
      }
    }

    /** The scope stands in a WHERE, so that Hive prunes partitions by it. */
    @Override
    String keys() {
      return Sql.lines(
          keysOfSource(),
          "UNION ALL",
          "SELECT " + target.key().select(ColumnNames::stored) + " FROM " + target.from(),
          "WHERE " + covered());
    }

    @Override
    boolean readsAll(boolean shufflesAll) {
      return scope.isEmpty();
    }

    @Override
    Optional<String> isCovered() {
      return Optional.of(covered());
    }

    private String covered() {
      List<String> conditions = new ArrayList<>(scope);
      conditions.addAll(isStack ? target.versions().isOpen() : target.versions().outlastsBatch());
      return Sql.all(conditions);
    }
  }
}
