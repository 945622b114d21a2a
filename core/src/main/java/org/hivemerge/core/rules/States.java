package org.hivemerge.core.rules;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hivemerge.core.timeline.Version;
import org.hivemerge.core.values.Cells;
import org.jspecify.annotations.Nullable;

/**
 * What one key's rows say of it at each time. A time is the text of a DATE, a TIMESTAMP or an
 * integer. A type 1 row has neither a start nor an end, and so holds at all times.
 */
final class States {
  /** Dates and times sort as their texts do. */
  static final Comparator<String> TIME =
      (one, other) ->
          one.indexOf('-', 1) < 0
              ? Long.compare(Long.parseLong(one), Long.parseLong(other))
              : one.compareTo(other);

  private final NavigableMap<@Nullable String, Version<String>> byEnd =
      new TreeMap<>(Comparator.nullsLast(TIME));
  private final NavigableSet<String> boundaries = new TreeSet<>(TIME);

  /** Takes the rows in any order. Those that hold at no time are left out. */
  States(Collection<Version<String>> rows) {
    for (Version<String> row : rows) {
      if (row.from() == null || row.to() == null || TIME.compare(row.from(), row.to()) < 0) {
        byEnd.put(row.to(), row);
        Stream.of(row.from(), row.to()).filter(Objects::nonNull).forEach(boundaries::add);
      }
    }
  }

  /**
   * The changes that the rows record, in their order. It needs only the rows that start or end in
   * that time.
   *
   * @param until the first time that is left out, or null for none
   */
  List<Change> recorded(String since, @Nullable String until) {
    List<Change> changes = new ArrayList<>();
    for (String time : boundaries.tailSet(since, true)) {
      if (until == null || TIME.compare(time, until) < 0) {
        changes.addAll(Change.between(at(boundaries.lower(time)), at(time), time));
      }
    }
    return changes;
  }

  NavigableSet<String> boundaries() {
    return boundaries;
  }

  /** Returns null if no row holds. The time null lies before all others. */
  @Nullable Cells at(@Nullable String time) {
    Map.Entry<@Nullable String, Version<String>> next =
        time == null ? byEnd.firstEntry() : byEnd.higherEntry(time);
    if (next == null) {
      return null;
    }
    // A row without a start begins where its predecessor ends.
    String start = next.getValue().from();
    return start == null || (time != null && TIME.compare(start, time) <= 0)
        ? next.getValue().values()
        : null;
  }
}
