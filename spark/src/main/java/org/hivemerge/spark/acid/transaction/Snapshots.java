package org.hivemerge.spark.acid.transaction;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hivemerge.core.acid.Snapshot;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.acid.metastore.HiveTable;
import org.hivemerge.spark.acid.metastore.Metastore;
import org.hivemerge.spark.acid.metastore.Transactions;
import org.jspecify.annotations.Nullable;

/** What one transaction sees of each table. All are of the moment at which it read the first. */
final class Snapshots {
  /** Each lock is a row in the metastore's database. */
  private static final int MOST_LOCKED_PARTITIONS = 1000;

  private final Metastore metastore;
  private final Transactions calls;
  private final long transaction;
  private final Map<TableName, Snapshot> byTable = new HashMap<>();
  private final Map<TableName, Set<String>> guardedPartitions = new HashMap<>();
  private @Nullable CommittedIds seen;

  Snapshots(Metastore metastore, long transaction) {
    this.metastore = metastore;
    this.calls = metastore.transactions();
    this.transaction = transaction;
  }

  /** The table must be locked by now. */
  Snapshot of(TableName table, boolean isLockNew) {
    Snapshot snapshot = byTable.get(table);
    if (snapshot == null) {
      boolean isLockedLate = seen != null && isLockNew;
      if (seen == null) {
        seen = calls.committed();
      }
      CommittedIds writes = calls.writes(table, seen);
      calls.declareRead(transaction, table, writes);
      snapshot = new Snapshot(writes, seen, isLockedLate && hasMovedOn(table, writes));
      byTable.put(table, snapshot);
    }
    return snapshot;
  }

  /** Keeps Hive 3's cleaner from these partitions too, or has the snapshot reckon with it. */
  Snapshot of(HiveTable table, Collection<String> partitions) {
    TableName name = table.name();
    Snapshot snapshot = of(name, false);
    if (!table.isPartitioned() || !metastore.isHive3()) {
      return snapshot;
    }
    Set<String> guarded = guardedPartitions.computeIfAbsent(name, unused -> new HashSet<>());
    Set<String> open = new HashSet<>(partitions);
    open.removeAll(guarded);
    if (open.size() > MOST_LOCKED_PARTITIONS) {
      return snapshot.unguarded();
    }
    metastore.locks().holdOffCleaner(transaction, name, open);
    if (!open.isEmpty() && hasMovedOn(name, snapshot.writes())) {
      return snapshot.unguarded();
    }
    guarded.addAll(open);
    return snapshot;
  }

  CommittedIds writes(TableName table) {
    Snapshot snapshot = byTable.get(table);
    return snapshot == null ? calls.writes(table, Objects.requireNonNull(seen)) : snapshot.writes();
  }

  /** Only then can a compaction have made a folder that is too new for the snapshot. */
  private boolean hasMovedOn(TableName table, CommittedIds writes) {
    CommittedIds now = calls.writes(table);
    return now.commitsSince(writes) > 0 || now.latestVersion() > writes.latestVersion();
  }
}
