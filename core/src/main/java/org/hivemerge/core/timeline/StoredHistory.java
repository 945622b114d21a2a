package org.hivemerge.core.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All stored versions of one key. Those that hold at no time are left out, and so left alone. */
public final class StoredHistory<T> {
  private final List<Version<T>> versions;
  private final NavigableMap<T, Version<T>> byStart;
  private final Comparator<? super T> order;
  private int open;
  private boolean overlaps;
  private boolean lacksStart;

  public StoredHistory(List<Version<T>> versions, Comparator<? super T> order) {
    this.versions = versions;
    this.order = order;
    byStart = new TreeMap<>(order);
    for (Version<T> version : versions) {
      open += version.isOpen() ? 1 : 0;
      T from = version.from();
      if (from == null) {
        lacksStart = true;
      } else if (endsAfter(version, from)) {
        overlaps |= byStart.put(from, version) != null;
      }
    }
    Version<T> previous = null;
    for (Map.Entry<T, Version<T>> next : byStart.entrySet()) {
      overlaps |= previous != null && endsAfter(previous, next.getKey());
      previous = next.getValue();
    }
  }

  public boolean hasTwoOpenRows() {
    return open > 1;
  }

  /** Versions without a start have no place in time, and so overlap none. */
  public boolean overlaps() {
    return overlaps;
  }

  public boolean lacksStart() {
    return lacksStart;
  }

  public @Nullable Problem problem() {
    if (hasTwoOpenRows()) {
      return Problem.TWO_OPEN_ROWS;
    }
    return overlaps || lacksStart ? Problem.OVERLAP : null;
  }

  /** Returns a copy. */
  public NavigableMap<T, Version<T>> byStart() {
    return new TreeMap<>(byStart);
  }

  Map<Long, Version<T>> byHash() {
    Map<Long, Version<T>> byHash = new HashMap<>();
    byStart.values().forEach(version -> byHash.putIfAbsent(version.hash(), version));
    return byHash;
  }

  /** The events that this history implies: a value at each start, and a delete before each gap. */
  public List<Event<T>> boundaries() {
    List<Event<T>> events = new ArrayList<>();
    for (Version<T> version : byStart.values()) {
      events.add(
          new Event<>(Event.IMPLIED, version.from(), version.hash(), null, version.values()));
      if (!version.isOpen() && !byStart.containsKey(version.to())) {
        events.add(new Event<>(Event.IMPLIED, version.to(), null, null));
      }
    }
    return events;
  }

  /** Null if no version holds at that time. */
  public @Nullable Version<T> holdingAt(T time) {
    Map.Entry<T, Version<T>> last = byStart.floorEntry(time);
    return last != null && endsAfter(last.getValue(), time) ? last.getValue() : null;
  }

  /** The row that shows an event of this time. Type 1 has no times, and only one row. */
  public @Nullable Version<T> rowAt(@Nullable T time) {
    if (time == null) {
      return versions.isEmpty() ? null : versions.get(0);
    }
    return holdingAt(time);
  }

  Outcome outcomeOfChange(boolean openAfterwards) {
    return Outcome.ofChange(open > 0, !byStart.isEmpty(), openAfterwards);
  }

  private boolean endsAfter(Version<T> version, T time) {
    T end = version.to();
    return end == null || order.compare(end, time) > 0;
  }
}
