package org.hivemerge.spark.lake;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.hivemerge.core.ledger.CommitLog;
import org.hivemerge.core.ledger.CommittedIds;
import org.hivemerge.core.ledger.TransactionState;
import org.hivemerge.core.schema.TableName;
import org.hivemerge.spark.lake.table.Commit;
import org.hivemerge.spark.lake.table.LakeTable;

/** Answers from a table's commits what Hive's metastore answers from its transactions. */
final class LakeLog implements CommitLog {
  private static final int RANDOM_BITS = 28;

  /** A job needs to tell its own write from the one before. Earlier commits all count as writes. */
  private static final int WRITES_LOOKED_AT = 2;

  private static final int MOST_COMMITS_LOOKED_AT = 100;

  private final LakeCatalog catalog;
  private final TableName target;
  private final Set<Long> ownCommits = new HashSet<>();
  private final Map<String, CommittedIds> byVersion = new HashMap<>();

  LakeLog(LakeCatalog catalog, TableName target) {
    this.catalog = catalog;
    this.target = target;
  }

  /** It names the version after which to look for it. No transaction of Hive's has such a one. */
  static long newId(LakeTable table) {
    return (table.version() + 1) << RANDOM_BITS
        | ThreadLocalRandom.current().nextInt(1 << RANDOM_BITS);
  }

  void committed(long id) {
    ownCommits.add(id);
  }

  /** One that is still under way counts as aborted. It and its rerun cannot both commit. */
  @Override
  public TransactionState stateOf(long id) {
    return ownCommits.contains(id) ? TransactionState.COMMITTED : stateIn(catalog.get(target), id);
  }

  static TransactionState stateIn(LakeTable table, long id) {
    long base = (id >>> RANDOM_BITS) - 1;
    long reached = table.version();
    for (Commit commit : table.commits()) {
      if (commit.id == id) {
        return TransactionState.COMMITTED;
      }
      reached = commit.parent == Commit.UNKNOWN ? commit.version - 1 : commit.parent;
      if (reached <= base) {
        break;
      }
    }
    return reached <= base ? TransactionState.ABORTED : TransactionState.FORGOTTEN;
  }

  @Override
  public CommittedIds writes(TableName table) {
    return catalog.find(table).map(this::writesOf).orElse(CommittedIds.NONE);
  }

  /** A version that is no write, or that lies on another branch, counts as aborted. */
  CommittedIds writesOf(LakeTable table) {
    return byVersion.computeIfAbsent(
        table.id() + " " + table.version(),
        unused -> new CommittedIds(table.version(), Collections.emptySet(), passedOver(table)));
  }

  @Override
  public String howToEnd(long id) {
    return "It ends with its driver.";
  }

  private static Set<Long> passedOver(LakeTable table) {
    Set<Long> versions = new HashSet<>();
    int writes = 0;
    int commits = 0;
    for (Commit commit : table.commits()) {
      if (commit.parent == Commit.UNKNOWN || ++commits > MOST_COMMITS_LOOKED_AT) {
        break;
      }
      LongStream.range(commit.parent + 1, commit.version).forEach(versions::add);
      // A gap may hide that the table was set back, which even a compaction must not cover up.
      if (!commit.isWrite && commit.parent == commit.version - 1) {
        versions.add(commit.version);
      } else if (++writes == WRITES_LOOKED_AT) {
        break;
      }
    }
    return versions;
  }
}
