package org.hivemerge.core.record;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.hivemerge.core.schema.TableName;
import org.jspecify.annotations.Nullable;

/** The state of each partition's newest compaction, as SHOW COMPACTIONS words it. */
public final class CompactionStates {
  private final TableName table;
  private final Map<String, Long> ids = new HashMap<>();
  private final Map<String, String> states = new TreeMap<>();

  public CompactionStates(TableName table) {
    this.table = table;
  }

  /** Takes the metastore's list in any order. It may hold other tables too. */
  public void add(long id, TableName compacted, @Nullable String partition, String state) {
    String name = Objects.toString(partition, "");
    if (compacted.equals(table) && ids.merge(name, id, Math::max) == id) {
      states.put(name, state);
    }
  }

  /** The name is empty for a table without partitions, and so is the state of an unlisted one. */
  public String of(String partition) {
    return states.getOrDefault(partition, "");
  }

  /** The first partition whose last compaction has ended badly. */
  public Optional<Obstacle> obstacle() {
    return states.keySet().stream()
        .filter(partition -> of(partition).matches("failed|attempted|did not initiate"))
        .map(partition -> Obstacle.failedCompaction((table + " " + partition).trim()))
        .findFirst();
  }
}
