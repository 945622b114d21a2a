package org.hivemerge.hive.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hivemerge.core.findings.Count;
import org.hivemerge.core.findings.Findings;
import org.hivemerge.core.schema.TableName;

/**
 * Conditions that confine the write to the stored rows which the rule saw. They would hide another
 * writer's rows from the guard, so they hold only if no other write has committed since.
 */
final class Shortcuts {
  /** The filter of their hashes then adds up to 4 MB to the plan. */
  private static final int MOST_FILTERED_EDITS = 1_000_000;

  /** Over the target {@code t} and the edits {@code e}. */
  final List<String> conditions = new ArrayList<>();

  /** Tells whether the stored hash gives the bloom filter that the key cannot. */
  final boolean joinsByHash;

  /** The key as the write must join it. */
  final KeySql key;

  Shortcuts(
      TargetSql target,
      Findings findings,
      boolean allowed,
      TableName edits,
      BooleanSupplier isTinyTarget,
      HiveServer server) {
    joinsByHash =
        allowed
            && target.roles.trustedHash() != null
            && findings.updatesRows()
            && !HiveSettings.suitsBloomFilter(target.key.columns)
            && HiveSettings.allowsFilterByHash(server);
    key = joinsByHash ? target.key.hidden() : target.key;
    if (allowed) {
      List<String> asCompared =
          new ArrayList<>(
              target.partitions.conditions(
                  findings.examples(Count.PARTITION), ColumnNames::stored));
      if (joinsByHash) {
        asCompared.add(target.storedHash() + " = e.version_hash");
      }
      // A write that updates rows shuffles them, and so has Hive's own filter.
      if (target.roles.trustedHash() != null
          && !findings.updatesRows()
          && findings.stagedRows() <= MOST_FILTERED_EDITS
          && !isTinyTarget.getAsBoolean()) {
        asCompared.add(
            "merge_is_edited(" + Sql.text(edits.table()) + ", " + target.storedHash() + ")");
      }
      asCompared.forEach(
          condition ->
              conditions.add("(" + PhaseCalls.HAS_CONCURRENT_WRITE + " OR " + condition + ")"));
    }
  }
}
