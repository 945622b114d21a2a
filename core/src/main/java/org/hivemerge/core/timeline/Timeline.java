package org.hivemerge.core.timeline;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored versions of one key, and the rule that decides what an event does to them. An event is
 * the hash of a value, or null for a delete.
 */
public final class Timeline<T> {
  private final List<Version<T>> stored;
  private final Comparator<? super T> order;

  /**
   * Takes the versions in any order. Those that ended before the event may be left out: they do not
   * change the decision.
   */
  public Timeline(List<Version<T>> stored, Comparator<? super T> order) {
    this.stored = stored;
    this.order = order;
  }

  /** Type 1: the key keeps only the event's value. */
  public Decision<T> overwrite(@Nullable Long hash) {
    return overwrite(stored, hash);
  }

  public static <T> Decision<T> overwrite(List<Version<T>> stored, @Nullable Long hash) {
    if (stored.size() > 1) {
      return Decision.refused(Problem.TWO_OPEN_ROWS);
    }
    Version<T> row = stored.isEmpty() ? null : stored.get(0);
    Outcome outcome = Outcome.of(hash, hashOf(row));
    if (outcome == Outcome.UNCHANGED) {
      return Decision.unchanged();
    }
    List<Edit<T>> edits = new ArrayList<>(2);
    if (row != null) {
      edits.add(Edit.remove(row));
    }
    if (hash != null) {
      edits.add(Edit.add(new Version<>(hash, null, null), null));
    }
    return Decision.of(outcome, edits);
  }

  /** Type 2: the key has the event's value from {@code time} on, and keeps its earlier history. */
  public Decision<T> extend(@Nullable Long hash, T time) {
    Version<T> open = null;
    for (Version<T> version : stored) {
      if (version.isOpen()) {
        if (open != null) {
          return Decision.refused(Problem.TWO_OPEN_ROWS);
        }
        open = version;
      }
    }
    Outcome outcome = Outcome.of(hash, hashOf(holdingAt(time)));
    if (outcome == Outcome.UNCHANGED) {
      return Decision.unchanged();
    }
    for (Version<T> version : stored) {
      if (isAfter(version.from(), time) || isAfter(version.to(), time)) {
        return Decision.refused(Problem.STALE);
      }
    }
    return Decision.of(outcome, edits(open, hash, time));
  }

  private List<Edit<T>> edits(@Nullable Version<T> open, @Nullable Long hash, T time) {
    List<Edit<T>> edits = new ArrayList<>(2);
    // A version that began at this very time is being corrected: closing it would leave it empty.
    boolean closes = open != null && !isAt(start(open), time);
    if (open != null) {
      edits.add(closes ? Edit.end(open, time) : Edit.remove(open));
    }
    if (hash != null) {
      Version<T> before = closes ? null : soleEndingAt(time);
      edits.add(
          before != null && before.hash() == hash
              ? Edit.end(before, null)
              : Edit.add(new Version<>(hash, time, null), null));
    }
    return edits;
  }

  /**
   * Null if no version holds at that time. The open one wins over a closed one that overlaps it.
   */
  public @Nullable Version<T> holdingAt(T time) {
    for (Version<T> version : stored) {
      if (version.isOpen() && holdsAt(version, time)) {
        return version;
      }
    }
    for (Version<T> version : stored) {
      if (isAfter(version.to(), time) && holdsAt(version, time)) {
        return version;
      }
    }
    return null;
  }

  /** Another script's empty intervals can share an end. None of those is safe to reopen. */
  private @Nullable Version<T> soleEndingAt(T time) {
    Version<T> ending = null;
    for (Version<T> version : stored) {
      if (isAt(version.to(), time)) {
        if (ending != null) {
          return null;
        }
        ending = version;
      }
    }
    return ending;
  }

  private boolean holdsAt(Version<T> version, T time) {
    return !isAfter(start(version), time) && (version.isOpen() || isAfter(version.to(), time));
  }

  /** Returns null for a first version without a stored start, which is older than any event. */
  private @Nullable T start(Version<T> version) {
    if (version.from() != null) {
      return version.from();
    }
    T latestEarlierEnd = null;
    for (Version<T> other : stored) {
      T end = other.to();
      if (end != null
          && (version.isOpen() || isAfter(version.to(), end))
          && !isAfter(latestEarlierEnd, end)) {
        latestEarlierEnd = end;
      }
    }
    return latestEarlierEnd;
  }

  private boolean isAfter(@Nullable T boundary, T time) {
    return boundary != null && order.compare(boundary, time) > 0;
  }

  private boolean isAt(@Nullable T boundary, T time) {
    return boundary != null && order.compare(boundary, time) == 0;
  }

  private static @Nullable Long hashOf(@Nullable Version<?> version) {
    return version == null ? null : version.hash();
  }
}
