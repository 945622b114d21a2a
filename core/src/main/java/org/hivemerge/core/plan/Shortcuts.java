package org.hivemerge.core.plan;

import java.util.ArrayList;
import java.util.List;
import org.hivemerge.core.schema.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * Conditions that confine the write to the stored rows which the verdicts saw. They would hide a
 * rival's rows from the guard, so they hold only if no other write has committed since.
 */
final class Shortcuts {
  private final List<String> conditions = new ArrayList<>();
  private final boolean joinsByHash;
  private final Key key;

  /** Takes the condition that another write has committed, or null for no shortcuts. */
  Shortcuts(Target target, Findings findings, @Nullable String disturbed, Catalog catalog) {

    joinsByHash =
        disturbed != null
            && target.hash() != null
            && findings.updatesRows()
            && !Settings.suitsBloomFilter(target.key().columns())
            && Settings.allowsFilterByHash(catalog);
    key = joinsByHash ? target.key().hidden() : target.key();
    if (disturbed != null) {
      List<String> asJudged =
          new ArrayList<>(new Partitions(target).conditions(findings.examples(Findings.PARTITION)));
      if (joinsByHash) {
        asJudged.add(target.storedHash() + " = e.version_hash");
      }
      asJudged.forEach(condition -> conditions.add("(" + disturbed + " OR " + condition + ")"));
    }
  }

  /** Over the target {@code t} and the edits {@code e}. */
  List<String> conditions() {
    return conditions;
  }

  /** Tells whether the stored hash gives the bloom filter that the key cannot. */
  boolean joinsByHash() {
    return joinsByHash;
  }

  /** The key as the write must join it. */
  Key key() {
    return key;
  }
}
