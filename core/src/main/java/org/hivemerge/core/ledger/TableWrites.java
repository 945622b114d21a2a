package org.hivemerge.core.ledger;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's write ids at one moment. Once the metastore has cleaned up after an abort, it lists
 * that id like a commit. So two moments are compared id by id, and not by their counts.
 */
public final class TableWrites {
  public static final TableWrites NONE =
      new TableWrites(0, Collections.emptySet(), Collections.emptySet());

  private final long highest;
  private final Set<Long> open;
  private final Set<Long> aborted;

  /** All other ids from 1 to the highest have ended, and count as committed. */
  public TableWrites(long highest, Set<Long> open, Set<Long> aborted) {
    this.highest = highest;
    this.open = open;
    this.aborted = aborted;
  }

  /** The reverse of {@link #toString}. */
  public static TableWrites parse(String text) {
    String[] parts = text.split(":", -1);
    return new TableWrites(Long.parseLong(parts[0]), ids(parts[1]), ids(parts[2]));
  }

  /** At most how many writes have committed. */
  public long count() {
    return highest - open.size() - aborted.size();
  }

  /** At most how many have committed since. One that had aborted by then is not among them. */
  public long commitsSince(TableWrites earlier) {
    long newAndNotCommitted =
        Stream.concat(open.stream(), aborted.stream()).filter(id -> id > earlier.highest).count();
    return Math.max(0, highest - earlier.highest)
        - newAndNotCommitted
        + earlier.open.stream()
            .filter(id -> id <= highest && !open.contains(id) && !aborted.contains(id))
            .count();
  }

  @Override
  public String toString() {
    return highest + ":" + text(open) + ":" + text(aborted);
  }

  private static String text(Set<Long> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  private static Set<Long> ids(String text) {
    return Arrays.stream(text.split(",", -1))
        .filter(id -> !id.isEmpty())
        .map(Long::valueOf)
        .collect(Collectors.toSet());
  }
}
